"""Features as scipy's sparse matrices."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from qiaopin.lm.sequence.features import Features


def matrix_of(features: Features, dtype: DTypeLike) -> Any:
    """How many times each [position, feature] holds, in compressed rows."""
    from scipy.sparse import csr_matrix

    first, ids, total = features
    matrix = csr_matrix((np.ones(len(ids), dtype), ids, first), (len(first) - 1, total), copy=True)
    matrix.check_format(full_check=True)  # they may come from a file
    matrix.sum_duplicates()
    return matrix
