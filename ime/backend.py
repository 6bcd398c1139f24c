"""What every session in a process shares: the models, the user's data and the settings."""

import threading
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path

from numba.core import event

from qiaopin.data.errors import QiaopinError
from qiaopin.data.folders import home_folder
from qiaopin.data.language import _, use_language
from qiaopin.data.progress import Progress, silent
from qiaopin.data.tables import shipped_table
from qiaopin.decoder.decoder import Decoder
from qiaopin.decoder.model import Model, load_model
from qiaopin.decoder.neural import load_neural_model
from qiaopin.decoder.rescoring import MaskedRescorer, Rescorer
from qiaopin.ime.converter import Converter
from qiaopin.ime.personal.memory import Memory
from qiaopin.ime.schemes import FULL_PINYIN, find_scheme
from qiaopin.ime.settings import Settings, read_settings, settings_file
from qiaopin.ime.sources.english import English
from qiaopin.ime.spellings import spelling_table
from qiaopin.ime.traditional import Traditional, traditional_in
from qiaopin.lm.scorer.runtime import load_scorer


class Backend:
    """Use it from one thread at a time. It may be loaded on another."""

    def __init__(
        self,
        model: Model,
        settings: Settings | None = None,
        scorer_file: Path | None = None,
        own_rescorer: Rescorer | None = None,
    ) -> None:
        """Without `settings`, it follows the settings file. `own_rescorer` replaces the scorer."""
        self.model = model
        self.memory = Memory(model)
        self.revision = 0  # goes up whenever the same keys may give other candidates
        self._notices: list[str] = []
        self._scorer_file = scorer_file
        self._rescorers: dict[bool, Rescorer | None] = {False: None}
        if own_rescorer:
            self._rescorers[True] = own_rescorer
        self._followed_file = settings_file() if settings is None else None
        self._file_stamp: tuple[int, int] | None = None
        self._decoder_recipe: tuple[object, ...] = ()
        self.apply(settings or self._read_settings())

    def apply(self, settings: Settings) -> None:
        """Every session follows these from now on."""
        scheme = self.scheme = find_scheme(settings.scheme, home_folder())
        self.settings = settings
        use_language(settings.language)
        self.memory.scheme = "full" if scheme is FULL_PINYIN else Path(settings.scheme).name
        self.symbols = shipped_table("symbols").by_key if settings.emoji else {}
        rows = scheme.initials, scheme.finals, scheme.without_initial
        recipe = (*rows, settings.fuzzy, settings.correct_slips, settings.english_words)
        if recipe != self._decoder_recipe:
            self.english = English() if settings.english_words else None
            spellings = spelling_table(scheme, settings.fuzzy, settings.correct_slips)
            literals = self.english.literals if self.english else None
            self.converter = Converter(Decoder(self.model, spellings, literals))
            self._decoder_recipe = recipe
        self.converter.rescorer = self._rescorer(settings.neural_scorer)
        if settings.traditional:
            self.traditional()
        self.use_memory()

    def traditional(self) -> Traditional:
        """Loaded when first asked for."""
        return traditional_in(self.settings.traditional_forms)

    def refresh(self) -> None:
        """Take up what other programs have changed. Sessions call it as a composition starts."""
        if self._followed_file and self._file_stamp != _stamp(self._followed_file):
            self.apply(self._read_settings())
        if self.memory.refresh() is not self._layer:
            self.use_memory()

    def use_memory(self) -> None:
        """Call this after changing `memory`."""
        self._layer = self.memory.refresh()
        self.converter.decoder.use_layer(self._layer)
        self.revision += 1

    def notify(self, message: str) -> None:
        self._notices.append(message)

    def take_notices(self) -> list[str]:
        """Messages for the user about things that typing goes on without. Each is given once."""
        notices, self._notices = self._notices, []
        return notices + list(iter(self.memory.take_notice, None))

    def close(self) -> None:
        """Wait until all that was learned is on disk."""
        self.memory.close()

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
                self.notify(str(error))
        return self._rescorers[wanted]


def load_backend(
    settings: Settings | None = None,
    progress: Progress = silent,
    model_file: Path | None = None,
    scorer_file: Path | None = None,
    *,
    will_learn: bool = True,
) -> Backend:
    """Load everything and run it once, so that no key waits. The first ever start takes seconds."""
    stage = _("Preparing to type")
    home_folder()
    steps = count()

    def advance() -> None:
        progress(stage, next(steps), 0)

    with event.install_listener("numba:compile", _Compiling(advance)):
        advance()
        model = load_model(model_file)
        advance()
        neural = load_neural_model(model_file, model) if model_file and not scorer_file else None
        backend = Backend(model, settings, scorer_file, neural)
        list(islice(backend.converter.convert("tashi", "你好，").candidates(), 9))
        if will_learn:
            backend.memory.warm_up()
            backend.use_memory()
    return backend


class _Compiling(event.Listener):
    """Reports each kernel that this thread starts to compile."""

    def __init__(self, report: Callable[[], None]) -> None:
        self._report, self._thread = report, threading.get_ident()

    def on_start(self, event: object) -> None:
        if threading.get_ident() == self._thread:
            self._report()

    def on_end(self, event: object) -> None:
        pass


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
