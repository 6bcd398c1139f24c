"""Typing a clause key by key, against the clock."""

from time import perf_counter_ns

from qiaopin.ime.session.keys import Key
from qiaopin.ime.session.session import Session


def timed_keys(session: Session, keys: str, context: str) -> tuple[list[str], list[int]]:
    """The last page, and each key's time in microseconds, with its preedit and its page."""
    session.reset()
    session.set_context(context)
    committed, micros, view = "", [], session.view()
    for character in keys:
        started = perf_counter_ns()
        handled, text = session.press(Key(character))
        view = session.view()
        micros.append((perf_counter_ns() - started + 500) // 1000)
        committed += text if handled else text + character
    texts = [candidate.text for candidate in view.candidates] or [""]
    return [committed + texts[0], *texts[1:]], micros
