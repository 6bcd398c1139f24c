"""The custom phrases of fcitx5, and the quoting that it uses in all its files."""

import re

from qiaopin.data.dictionaries.contents import Contents
from qiaopin.data.language import N_, _

PHRASE = re.compile(r"\s*([A-Za-z]+),(-?\d{1,9})=(.*)")


def read_phrases(lines: list[str], contents: Contents) -> None:
    contents.format = N_("fcitx5 custom phrases")
    found: list[tuple[int, str, int, list[str]]] = []
    is_open = False  # the lines that follow are the text
    for number, line in enumerate(lines, 1):
        if match := PHRASE.fullmatch(line):
            is_open = not match[3]
            found.append((number, match[1], int(match[2]), [] if is_open else [unquoted(match[3])]))
        elif is_open:
            found[-1][3].append(line)
        elif line.strip() and line.lstrip()[0] not in ";#":
            contents.skip(number, _("it is not like {example}").format(example="dz,1=北京市"))
    for number, code, position, text in found:
        contents.phrase(number, code, "\n".join(text).rstrip("\n"), position)


def unquoted(text: str) -> str:
    if len(text) < 2 or text[0] != '"' or text[-1] != '"':
        return text
    return re.sub(
        r"\\(.)", lambda match: {"n": "\n", "t": "\t"}.get(match[1], match[1]), text[1:-1]
    )


def quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"' if re.search(r'^#|[\s"\\]', text) else text
