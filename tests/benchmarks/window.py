"""The window: start to first candidate, key press to painted candidates, and keys per character.

python tests/benchmarks/window.py [--fast] [--first-start] [--only start|keys|effort] [TEXT...]

It uses an empty user's folder, and Qt's offscreen platform unless QT_QPA_PLATFORM names another.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import unicodedata
from itertools import count, cycle, islice
from pathlib import Path

TESTS = Path(__file__).parents[1]
TEXTS = sorted((Path(__file__).parent / "texts").glob("*.txt"))
KEY_SECONDS = 0.07  # a very fast typist
PAGES = 12  # as far as a person would look
MARKS = dict(zip("，。？！：；、“”（）《》\n", [*',.?!:;\\""()<>', "{Enter}"], strict=True))

# The path of `qiaopin` itself, with a key pressed as soon as there is a window.
STARTING = """
import os, time
from qiaopin.ui.window import app

def build(preferences):
    from PySide6.QtCore import QEvent, QObject, Qt
    from PySide6.QtGui import QKeyEvent
    from PySide6.QtWidgets import QApplication
    from qiaopin.ui.window.main_window import MainWindow

    class Watcher(QObject):
        is_shown = False

        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint and not self.is_shown:
                self.is_shown = True
                print(time.time(), flush=True)
                key = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_N, Qt.KeyboardModifier(0), "n")
                QApplication.postEvent(window.editor, key)
            elif event.type() == QEvent.Type.Paint and watched is window.typist.bar:
                print(time.time(), time.process_time(), flush=True)
                os._exit(0)
            return False

    window = MainWindow(preferences, app.load_session)
    watcher = Watcher(window)
    for widget in (window.editor.viewport(), window.typist.bar):
        widget.installEventFilter(watcher)
    return window

app._run(build)
"""


def time_start(name, runs, environment):
    times = []
    for _run in range(runs):
        began = time.time()
        output = subprocess.check_output(
            [sys.executable, "-c", STARTING],
            env=os.environ | environment,
            stderr=subprocess.DEVNULL,
        )
        shown, offered, processor = map(float, output.split())
        times.append((shown - began, offered - began, processor))
    shown, offered, processor = map(statistics.median, zip(*times, strict=True))
    print(f"{name}: window {shown:.2f} s, first candidate {offered:.2f} s (CPU {processor:.2f} s)")


def runs_of(text):
    """Each run of hanzi with its syllables, and each other run with none."""
    import qiaopin

    for run in re.findall(r"[一-鿿]+|[A-Za-z]+|.", text, re.DOTALL):
        toned = " ".join(token.pinyin or "" for token in qiaopin.annotate(run))
        plain = unicodedata.normalize("NFD", toned).replace("u\u0308", "v")
        yield run, plain.encode("ascii", "ignore").decode().split()


class Person:
    """Types a clause at a time in full pinyin, reads the candidates, and corrects what is wrong."""

    def __init__(self, window, strike):
        self.window, self.strike = window, strike
        self.presses = self.letters = self.clauses = 0
        self.corrected, self.failed = [], []

    def press(self, *keys):
        for key in keys:
            self.presses += 1
            self.strike(key)

    def type_text(self, runs):
        for (run, syllables), (following, _) in zip(runs, [*runs[1:], ("\n", [])], strict=True):
            if syllables:
                self.type_clause(run, syllables, following in MARKS and following != "\n")
            elif run.isascii() and run.isalpha():
                self.press(*run, "{Enter}")
            elif run in MARKS or run.isascii():
                self.press(MARKS.get(run, run))
            else:
                self.window.typist.finish()
                self.window.editor.insert(run)

    def type_clause(self, text, syllables, mark_follows):
        keys = "".join(syllables)
        self.press(*keys)
        self.letters += len(keys)
        self.clauses += 1
        first = self.window.typist.view.candidates[0].text
        if first == text:
            return None if mark_follows else self.press("{Space}")
        before, rest = self.presses, text
        while rest and (picked := self.pick(rest, syllables[-len(rest) :])):
            rest = rest[len(picked) :]
        if rest:
            self.press("{Esc}")
            self.window.editor.insert(text)
        (self.failed if rest else self.corrected).append((text, first, self.presses - before))

    def pick(self, text, syllables):
        for _page in range(PAGES):
            view = self.window.typist.view
            right = [
                (len(candidate.text), place)
                for place, candidate in enumerate(view.candidates)
                if text.startswith(candidate.text)
                and candidate.end == len("".join(syllables[: len(candidate.text)]))
            ]
            if right:
                length, place = max(right)
                self.press(str(place + 1))
                return text[:length]
            self.press("=")
        return None


def count_effort(window, file, is_verbose):
    from window_driver import press

    text = file.read_text(encoding="utf-8")
    window.editor.load("")
    person = Person(window, press)
    person.type_text(list(runs_of(text)))
    print(
        f"{file.name}: {len(text):,} characters, {person.presses / len(text):.2f} key presses each"
        f" ({person.letters / len(text):.2f} for the pinyin); {len(person.corrected)} of "
        f"{person.clauses} clauses corrected, {len(person.failed)} given up"
    )
    for meant, typed in zip(text.splitlines(), window.editor.text().splitlines(), strict=False):
        if meant != typed:
            print(f"  meant {meant}\n  typed {typed}")
    for meant, first, presses in (person.corrected + person.failed) * is_verbose:
        print(f"  {meant}  came as  {first}  ({presses} presses)")


def time_keys(window, name, runs):
    """From when a key is due, so that waiting for the window's other work counts too."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer
    from PySide6.QtWidgets import QApplication
    from window_driver import press

    walls, processor, stalls = [], [], []
    pause, timer = QEventLoop(), QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(pause.quit)

    def strike(key):
        due = time.perf_counter() + KEY_SECONDS
        timer.start(round(1000 * KEY_SECONDS))
        paused = time.thread_time()
        pause.exec()
        began = time.thread_time()
        stalls.append(began - paused)
        press(key)
        QApplication.sendPostedEvents()  # which paints
        processor.append(time.thread_time() - began)
        walls.append(time.perf_counter() - due)

    Person(window, strike).type_text(runs)
    window.typist.finish()
    cuts = [
        statistics.quantiles(times, n=100, method="inclusive")
        for times in (walls, processor, stalls)
    ]
    wall, own, between = (f"p50 {1000 * cut[49]:.1f}, p99 {1000 * cut[98]:.1f}" for cut in cuts)
    print(f"{name}, {len(walls)} keys: {wall} ms")
    print(f"  CPU time of the window's thread: for a key {own} ms; between keys {between} ms")


def time_documents(window, text, length, filler):
    from window_driver import open_panel, press, settle

    runs, lines = list(runs_of(text[:length])), filter(None, filler.splitlines())
    numbered = (f"{number}{line}\n" for number, line in zip(count(), cycle(lines)))
    million = "".join(islice(numbered, 100_000))[:1_000_000]
    for name, document, panel in (
        ("Empty text, no panel", "", None),
        ("Empty text, Why? panel", "", "why"),
        ("A million characters, words panel", million, "words"),
        ("A million characters, word table", million, "table"),
        ("A million in one paragraph, tags panel", million.replace("\n", "。"), "tags"),
    ):
        window.side.open(None)
        window.editor.load(document)
        if panel:
            open_panel(window, panel)
        press("{Ctrl+End}")
        settle(window)
        time_keys(window, name, runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs="*", type=Path, default=TEXTS)
    parser.add_argument("--fast", action="store_true", help="without the neural scorer")
    parser.add_argument("--first-start", action="store_true", help="also start with empty caches")
    parser.add_argument("--only", choices=["start", "keys", "effort"])
    parser.add_argument("--length", type=int, default=200, help="characters to time in each case")
    parser.add_argument("--filler", type=Path, help="text for the million characters")
    parser.add_argument("--verbose", action="store_true", help="list the corrected clauses")
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    sys.path.insert(0, str(TESTS))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["QIAOPIN_HOME"] = folder
        from qiaopin.data.text_files import read_lines
        from qiaopin.ime.settings import save_settings
        from qiaopin.ui.window.app import start_application

        save_settings({"neural_scorer": not options.fast})
        if options.first_start:
            empty = {"QIAOPIN_CACHE": f"{folder}/cache", "NUMBA_CACHE_DIR": f"{folder}/kernels"}
            time_start("First ever start", 1, empty)
        if options.only in (None, "start"):
            time_start("Start", 7, {})
        _application = start_application()
        from window_driver import dispose, open_window, settle

        window = open_window()
        window.resize(1080, 680)
        window.side.open(None)
        settle(window)
        if options.only in (None, "effort"):
            for file in options.texts:
                count_effort(window, file, options.verbose)
        if options.only in (None, "keys"):
            text = options.texts[0].read_text(encoding="utf-8")
            filler = "\n".join(islice(read_lines(options.filler or options.texts[0]), 100_000))
            time_documents(window, text, options.length, filler)
        dispose(window)


if __name__ == "__main__":
    main()
