"""What every session in a process shares: the models, the user's data and the settings."""

from pathlib import Path

from qiaopin.data.errors import QiaopinError
from qiaopin.data.folders import home_folder
from qiaopin.data.language import _, use_language
from qiaopin.data.progress import Progress, silent
from qiaopin.decoder.decoder import Decoder
from qiaopin.decoder.model import Model, load_model
from qiaopin.decoder.rescoring import MaskedRescorer, Rescorer
from qiaopin.ime.converter import Converter
from qiaopin.ime.schemes import find_scheme
from qiaopin.ime.settings import Settings, read_settings, settings_file
from qiaopin.ime.spellings import spelling_table
from qiaopin.lm.scorer.runtime import load_scorer


class Backend:
    """Use it from one thread at a time. It may be loaded on another."""

    def __init__(
        self, model: Model, settings: Settings | None = None, scorer_file: Path | None = None
    ) -> None:
        """Without `settings`, it follows the settings file."""
        self.model = model
        self.revision = 0  # goes up whenever the same keys may give other candidates
        self._notices: list[str] = []
        self._scorer_file = scorer_file
        self._rescorers: dict[bool, Rescorer | None] = {False: None}
        self._follows_file = settings is None
        self._file_stamp: tuple[int, int] | None = None
        self._spelling: tuple[object, ...] = ()
        self.apply(settings or self._read_settings())

    def apply(self, settings: Settings) -> None:
        """Every session follows these from now on."""
        self.scheme = find_scheme(settings.scheme, home_folder())
        self.settings = settings
        use_language(settings.language)
        spelling = (self.scheme, settings.fuzzy, settings.correct_slips)
        if spelling != self._spelling:
            self.converter = Converter(Decoder(self.model, spelling_table(*spelling)))
            self._spelling = spelling
        self.converter.rescorer = self._rescorer(settings.neural_scorer)
        self.revision += 1

    def refresh(self) -> None:
        """Take up what other programs have changed. Sessions call it as a composition starts."""
        if self._follows_file and self._file_stamp != _stamp(settings_file()):
            self.apply(self._read_settings())

    def take_notices(self) -> list[str]:
        """Messages for the user about things that typing goes on without. Each is given once."""
        notices, self._notices = self._notices, []
        return notices

    def _read_settings(self) -> Settings:
        self._file_stamp = _stamp(settings_file())
        settings, problems = read_settings()
        self._notices += problems
        return settings

    def _rescorer(self, wanted: bool) -> Rescorer | None:
        if wanted not in self._rescorers:
            try:
                self._rescorers[wanted] = MaskedRescorer(load_scorer(self._scorer_file).logits)
            except QiaopinError as error:
                self._rescorers[wanted] = None
                self._notices.append(str(error))
        return self._rescorers[wanted]


def load_backend(
    settings: Settings | None = None,
    progress: Progress = silent,
    model_file: Path | None = None,
    scorer_file: Path | None = None,
) -> Backend:
    """Load everything and run it once, so that no key waits. The first ever start takes seconds."""
    stage = _("Preparing to type")
    home_folder()
    progress(stage, 0, 3)
    model = load_model(model_file)
    progress(stage, 1, 3)
    backend = Backend(model, settings, scorer_file)
    progress(stage, 2, 3)
    list(backend.converter.convert("tashi", "你好，").candidates())
    progress(stage, 3, 3)
    return backend


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
