"""A trained segmenter and tagger, as kept in a file."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.lm.sequence.features import LinearChain
from qiaopin.lm.sequence.packed_scores import STEPS_PER_NAT, to_steps
from qiaopin.lm.tagging.model_files import from_lines, to_lines
from qiaopin.lm.tagging.vocabulary import Vocabulary


class Weights(NamedTuple):
    """A linear chain, rounded to whole steps, with the key of each feature."""

    keys: NDArray[np.int64]  # rising
    steps: NDArray[np.int16]  # [feature, label]
    transitions: NDArray[np.float64]  # natural logs; whole steps too, so that sums are exact

    @classmethod
    def rounded(cls, keys: NDArray[np.int64], chain: LinearChain, min_steps: int = 1) -> Self:
        """Weights smaller than `min_steps` become 0, and features left with none are dropped."""
        steps = to_steps(chain.weights)
        steps[np.abs(steps) < min_steps] = 0
        kept = steps.any(1)
        return cls(keys[kept], steps[kept], to_steps(chain.transitions) / STEPS_PER_NAT)

    def strongest(self, min_steps: int) -> "Weights":
        """Only the features with a weight this large. Smaller tables are quicker to read."""
        kept = np.abs(self.steps).max(1) >= min_steps
        return Weights(self.keys[kept], self.steps[kept], self.transitions)

    def to_arrays(self, name: str) -> Arrays:
        # The gaps between keys are small, and compress best with their like bytes side by side.
        gaps = np.diff(self.keys, prepend=0).astype("<i8").view(np.uint8).reshape(-1, 8).T.copy()
        fits_a_byte = np.abs(self.steps).max(initial=0) <= np.iinfo(np.int8).max
        return {
            f"{name}_key_gaps": gaps,
            f"{name}_steps": self.steps.astype(np.int8 if fits_a_byte else np.int16),
            f"{name}_transitions": self.transitions,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str, label_count: int) -> Self:
        keys = arrays[f"{name}_key_gaps"].T.copy().view("<i8").cumsum()
        steps = arrays[f"{name}_steps"].astype(np.int16).reshape(len(keys), label_count)
        return cls(keys, steps, arrays[f"{name}_transitions"].reshape(label_count, label_count))


class TextModel(NamedTuple):
    method: str  # how it was trained
    tags: tuple[str, ...]
    vocabulary: Vocabulary
    boundaries: Weights  # over `boundary_features`
    tagging: Weights  # over `tag_features`
    sure_labels: NDArray[np.uint8]  # per entry; 1 + the label that it always has, or 0

    def to_arrays(self) -> Arrays:
        return {
            "method": from_lines([self.method]),
            "tags": from_lines(self.tags),
            "sure_labels": self.sure_labels,
            **self.vocabulary.to_arrays(),
            **self.boundaries.to_arrays("boundary"),
            **self.tagging.to_arrays("tag"),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        tags = tuple(to_lines(arrays["tags"]))
        sure_labels = arrays["sure_labels"]  # compiled code indexes by these unchecked
        if sure_labels.shape != arrays["word_classes"].shape or sure_labels.max() > len(tags):
            raise ValueError("the sure labels do not fit the model")
        return cls(
            to_lines(arrays["method"])[0],
            tags,
            Vocabulary.from_arrays(arrays),
            Weights.from_arrays(arrays, "boundary", 4),
            Weights.from_arrays(arrays, "tag", len(tags)),
            sure_labels,
        )
