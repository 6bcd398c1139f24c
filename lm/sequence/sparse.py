"""Features outside the compiled decoders: numbered as a model knows them, and as matrices."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from qiaopin.lm.ngram.backoff import find
from qiaopin.lm.sequence.features import Features


def known_features(
    first: NDArray[np.int64], keys: NDArray[np.int64], known: NDArray[np.int64]
) -> Features:
    """Position p has keys[first[p] : first[p + 1]]. Those not among the rising `known` go."""
    ids, is_known = find(known, keys)
    kept_before = np.append(0, np.cumsum(is_known))
    return Features(kept_before[first], ids[is_known].astype(np.int32), len(known))


def matrix_of(features: Features, dtype: DTypeLike) -> Any:
    """How many times each [position, feature] holds, in compressed rows."""
    from scipy.sparse import csr_matrix

    first, ids, total = features
    matrix = csr_matrix((np.ones(len(ids), dtype), ids, first), (len(first) - 1, total), copy=True)
    matrix.check_format(full_check=True)  # they may come from a file
    matrix.sum_duplicates()
    return matrix
