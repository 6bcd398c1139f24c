"""L-BFGS for millions of weights.

scipy's takes no guess at the curvature. Feature counts give a good one, which cuts the number of
steps several times over; single precision halves the cost of each.
"""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
Objective = Callable[[Vector], tuple[float, Vector]]  # the loss and its gradient

MEMORY = 6  # steps
_SUFFICIENT_FALL = 1e-4  # Armijo's condition
_MAX_SHORTENINGS = 20


def descend(objective: Objective, curvature: Vector) -> Iterator[tuple[float, Vector]]:
    """The loss and the point after each step from the origin, until no step lowers the loss.

    `curvature` is a positive guess at the Hessian's diagonal.
    """
    point, flatness = np.zeros_like(curvature), np.reciprocal(curvature)
    loss, gradient = objective(point)
    yield loss, point
    history: deque[tuple[Vector, Vector, float]] = deque(maxlen=MEMORY)
    scale = 0.02
    while True:
        direction = _direction(gradient, history, flatness * np.float32(scale))
        slope = float(gradient @ direction)
        if not slope < 0:
            return
        for _attempt in range(_MAX_SHORTENINGS):
            moved = point + direction
            new_loss, new_gradient = objective(moved)
            if new_loss < loss + _SUFFICIENT_FALL * slope:
                break
            direction *= 0.3
            slope *= 0.3
        else:
            return
        turn = new_gradient - gradient
        if (bend := float(direction @ turn)) > 0:
            history.append((direction, turn, bend))
            scale = bend / float(turn @ (flatness * turn))
        point, loss, gradient = moved, new_loss, new_gradient
        yield loss, point


def _direction(
    gradient: Vector, history: deque[tuple[Vector, Vector, float]], flatness: Vector
) -> Vector:
    direction = -gradient
    shares = []
    for step, turn, bend in reversed(history):
        shares.append(float(step @ direction) / bend)
        direction -= shares[-1] * turn
    direction *= flatness
    for (step, turn, bend), share in zip(history, reversed(shares), strict=True):
        direction += (share - float(turn @ direction) / bend) * step
    return direction
