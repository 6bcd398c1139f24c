"""Fine-tuning the scorer, resumably."""

import random
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import torch

from qiaopin.data.language import _
from qiaopin.data.progress import Progress
from qiaopin.lm.scorer.example import Example
from qiaopin.lm.scorer.network import Network

BATCH = 32  # examples
_ROUND = 100  # batches between checkpoints; a round's examples are sorted by length
_LEARNING_RATE = 5e-5
_NEW_PARTS_RATE = 5e-4  # for what BERT did not come with
_WARM_UP = 0.03


def fine_tune(
    network: Network,
    examples: Callable[[int], Iterator[Example]],
    count: int,
    checkpoint: Path,
    progress: Progress,
) -> None:
    """Train on `count` examples, going on from `checkpoint` if it exists.

    `examples` gives a stream for a seed.
    """
    parts = network.parts
    groups = [
        {"params": [*parts["bert"].parameters(), *parts["head"].parameters()]},
        {"params": parts["own"].parameters(), "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    steps, step = max(count // BATCH, 1), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        parts.load_state_dict(saved["parts"])
        optimiser.load_state_dict(saved["optimiser"])
        step = saved.pop("step")
        del saved
    while step < steps:
        for batch in _batches(examples(step), min(_ROUND, steps - step), step):
            pace = min((step + 1) / (_WARM_UP * steps + 10), 1.0, 1.5 * (1 - step / steps))
            for group, rate in zip(
                optimiser.param_groups, (_LEARNING_RATE, _NEW_PARTS_RATE), strict=True
            ):
                group["lr"] = rate * pace
            (network.loss(batch) / len(batch)).backward()
            torch.nn.utils.clip_grad_norm_(parts.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            step += 1
            progress(_("Training"), step * BATCH, steps * BATCH)
        draft = checkpoint.with_suffix(".part")
        torch.save(
            {"parts": parts.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, draft
        )
        draft.replace(checkpoint)


def _batches(stream: Iterator[Example], count: int, seed: int) -> list[list[Example]]:
    ordered = sorted(islice(stream, count * BATCH), key=lambda example: len(example.question.text))
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    random.Random(seed).shuffle(batches)
    return batches
