"""Running an exported scorer. Typing needs only onnxruntime."""

import gzip
import hashlib
import json
import os
import shutil
import zipfile
from pathlib import Path

from qiaopin.data.errors import QiaopinError
from qiaopin.data.files import replacing
from qiaopin.data.folders import SHIPPED_MODELS, cache_folder
from qiaopin.data.language import _
from qiaopin.lm.scorer.question import Question, encode, token_ids

SHIPPED_SCORER = SHIPPED_MODELS / "scorer.zip"
FORMAT = 1
MAX_UNPACKED = 1 << 30  # bytes of the graph, and of the weights
_THREADS = 2  # the second saves two fifths of a pass, and changes no result
_MAX_ABOUT = 1 << 22  # bytes
ABOUT, GRAPH, WEIGHTS = "about.json", "scorer.onnx", "weights.bin"  # the last two are gzipped


class Scorer:
    def __init__(self, file: Path) -> None:
        # onnxruntime reports usage on some systems unless it is told not to.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _THREADS
        # A spinning thread uses CPU between keys, and doubles a pass when the cores are busy.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # The graph is already fused where that pays.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.log_severity_level = 4
        with zipfile.ZipFile(file) as archive:
            with archive.open(ABOUT) as stream:
                about = json.loads(stream.read(_MAX_ABOUT))
            if about["format"] != FORMAT:
                raise ValueError(f"format {about['format']}")
            if max(about["sizes"].values()) > MAX_UNPACKED:
                raise ValueError(f"> {MAX_UNPACKED >> 20} MB")
            folder = _unpacked(file, archive, about["sizes"])
        self._ids = token_ids(about["characters"])
        self._network = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )

    def logits(self, question: Question) -> list[float]:
        """One for each choice of each slot, in order."""
        logits: list[float] = self._network.run(None, encode(question, self._ids))[0].tolist()
        return logits


def load_scorer(file: Path | None = None) -> Scorer:
    """Raises QiaopinError if it is missing or damaged; typing can go on without it."""
    file = file or SHIPPED_SCORER
    try:
        return Scorer(file)
    except Exception as error:  # onnxruntime's errors share no narrower base
        message = _("Cannot load the neural scorer {file} ({cause}); typing goes on without it.")
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise QiaopinError(message.format(file=file, cause=cause)) from error


def _unpacked(file: Path, archive: zipfile.ZipFile, sizes: dict[str, int]) -> Path:
    """The archive's folder in the cache, where onnxruntime can map the weights."""
    source = "scorer-" + hashlib.sha256(bytes(file.resolve())).hexdigest()[:16]
    folder = cache_folder() / "-".join([source, *(f"{m.CRC:x}" for m in archive.infolist())])
    for outdated in set(cache_folder().glob(f"{source}-*")) - {folder}:
        shutil.rmtree(outdated, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    for member in (GRAPH, WEIGHTS):
        if not (folder / member).is_file() or (folder / member).stat().st_size != sizes[member]:
            with (
                archive.open(f"{member}.gz") as packed,
                gzip.open(packed) as content,
                replacing(folder / member) as draft,
            ):
                while draft.tell() <= sizes[member] and (block := content.read(1 << 20)):
                    draft.write(block)
                if draft.tell() != sizes[member]:
                    raise ValueError(f"{member} != {sizes[member]:,} bytes")
    return folder
