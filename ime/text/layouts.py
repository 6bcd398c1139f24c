"""The export formats, as tables that one writer follows."""

from typing import NamedTuple

from qiaopin.ime.text.tokens import Depth

NOTHING, TEXT, TAG, PINYIN, START, END, LINE, PLACE, LINE_TEXT, NO_SPACE_AFTER = range(10)
AS_IT_IS, FOR_JSON, FOR_CSV = range(3)


class Cell(NamedTuple):
    """A field between two literals. All three are left out if `is_optional` and it is empty."""

    before: str
    field: int = NOTHING
    after: str = ""
    is_optional: bool = False


class Layout(NamedTuple):
    token: list[Cell]
    between_tokens: str = ""
    line_start: tuple[Cell, ...] = ()
    line_end: str = ""
    empty_line: str = ""
    escaping: int = AS_IT_IS
    keeps_whitespace: bool = False


def layout_of(name: str, depth: Depth, has_universal_tags: bool) -> Layout:
    tagged = depth >= Depth.TAGS
    if name == "text":
        note = Cell("(", PINYIN, ")", True) if depth == Depth.PINYIN else Cell("/", TAG)
        return Layout([Cell("", TEXT), note][: 1 + tagged], " ", line_end="\n", empty_line="\n")
    if name == "csv":
        cells = [Cell("", LINE), Cell(",", START), Cell(",", END), Cell(",", TEXT)]
        cells += [Cell(",", TAG), Cell(",", PINYIN)][:depth]
        return Layout([*cells, Cell("\n")], escaping=FOR_CSV)
    if name == "jsonl":
        cells = [Cell('{"text": "', TEXT), Cell('", "start": ', START), Cell(', "end": ', END)]
        cells += [Cell(', "tag": "', TAG, '"'), Cell(', "pinyin": "', PINYIN, '"')][:depth]
        opening = '{"tokens": ['
        return Layout(
            [*cells, Cell("}")], ", ", (Cell(opening),), "]}\n", opening + "]}\n", FOR_JSON, True
        )
    tags = Cell("\t_\t", TAG, "\t_") if has_universal_tags else Cell("\t_\t_\t", TAG)
    cells = [Cell("", PLACE), Cell("\t", TEXT), tags if tagged else Cell("\t_\t_\t_")]
    cells += [Cell("\t_\t_\t_\t_\t"), Cell("", NO_SPACE_AFTER, "SpaceAfter=No|", True)]
    cells += [Cell("TokenRange=", START), Cell(":", END)]
    cells += [Cell("|Translit=", PINYIN, "", True)] * (depth == Depth.PINYIN)
    return Layout([*cells, Cell("\n")], "", (Cell("# text = ", LINE_TEXT, "\n"),), "\n")


def heading_of(name: str, depth: Depth) -> str:
    columns = ["line", "start", "end", "text", "tag", "pinyin"][: 4 + depth]
    return ",".join(columns) + "\n" if name == "csv" else ""
