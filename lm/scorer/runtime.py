"""Running an exported scorer. Typing needs only onnxruntime."""

import hashlib
import json
import os
import shutil
import tempfile
import zipfile
from pathlib import Path

from qiaopin.data.errors import QiaopinError
from qiaopin.data.folders import SHIPPED_MODELS, cache_folder
from qiaopin.data.language import _
from qiaopin.lm.scorer.question import Question, encode, token_ids

SHIPPED_SCORER = SHIPPED_MODELS / "scorer.zip"
FORMAT = 1
ABOUT, GRAPH, WEIGHTS = "about.json", "scorer.onnx", "weights.bin"  # the members of the file


class Scorer:
    def __init__(self, file: Path) -> None:
        # onnxruntime reports usage on some systems unless it is told not to.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # no pool, so nothing spins between keys
        options.log_severity_level = 4
        with zipfile.ZipFile(file) as archive:
            about = json.loads(archive.read(ABOUT))
            if about["format"] != FORMAT:
                raise ValueError(f"format {about['format']}")
            folder = _unpacked(file, archive)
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


def _unpacked(file: Path, archive: zipfile.ZipFile) -> Path:
    """The archive's folder in the cache, where onnxruntime can map the weights."""
    members = [archive.getinfo(name) for name in (GRAPH, WEIGHTS)]
    source = "scorer-" + hashlib.sha256(bytes(file.resolve())).hexdigest()[:16]
    folder = cache_folder() / f"{source}-{members[0].CRC:x}-{members[1].CRC:x}"
    paths = [folder / member.filename for member in members]
    if all(
        p.is_file() and p.stat().st_size == m.file_size for p, m in zip(paths, members, strict=True)
    ):
        return folder
    for outdated in set(cache_folder().glob(f"{source}-*")) - {folder}:
        shutil.rmtree(outdated, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as draft:
        for member, path in zip(members, paths, strict=True):
            Path(archive.extract(member, draft)).replace(path)
    return folder
