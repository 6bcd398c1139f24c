"""Words in columns: CSV, and text with tabs, such as Baidu's export."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import islice

from qiaopin.data.dictionaries import rime
from qiaopin.data.dictionaries.codes import TAGS, is_reading
from qiaopin.data.dictionaries.contents import Contents
from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import N_, _

_HEADINGS = {
    "text": "word words text term phrase 词 词语 词条 词汇 单词 词组 中文 汉字 名称",
    "code": "pinyin reading code pronunciation 拼音 读音 编码 注音",
    "weight": "weight count freq frequency 词频 权重 频率 次数 频次",
    "tag": "tag pos 词性",
}
_ROLES = {name: role for role, names in _HEADINGS.items() for name in names.split()}
_NUMBER = re.compile(r"-?\d[\d,.]*(e[-+]?\d+)?%?", re.IGNORECASE)
_TOTALS = {"total", "grand total", "sum", "合计", "总计", "总和", "汇总"}
_SAMPLE = 500  # rows
_MOST_SHORTCUTS = 5000  # more codes that are not pinyin are a table of shapes, such as Wubi

Row = tuple[int, list[str]]


def delimiter_of(sample: list[str], is_csv: bool) -> str | None:
    counts = {mark: sum(mark in line for line in sample) for mark in "\t,;|"}
    # A proverb has a full-width comma too, but not before pinyin or a number.
    counts["，"] = sum(bool(re.search(r"，\s*[a-z0-9]", line)) for line in sample)
    mark = max(counts, key=counts.__getitem__)
    if counts[mark] > (0 if is_csv or mark == "\t" else len(sample) // 2):
        return mark
    return "," if is_csv else None


def read_table(lines: list[str], contents: Contents, delimiter: str) -> None:
    contents.format = N_("tab-separated text") if delimiter == "\t" else "CSV"
    sample = list(islice(_rows(lines, contents, delimiter), _SAMPLE))
    heading, columns = _heading(sample) or (0, _columns_by_content([row for _n, row in sample]))
    if delimiter == "\t" and not heading and _has_shortcuts(sample, columns, len(lines)):
        rime.read_phrases(lines, contents)
        return
    text, code, weight, tag = (columns.get(role, -1) for role in _HEADINGS)
    blanks = [""] * (max(columns.values()) + 2)
    titles = _titles(sample)
    last = next((n for n in range(len(lines), 0, -1) if lines[n - 1].strip(delimiter + " ")), 0)
    for number, row in _rows(lines, contents, delimiter):
        if number <= heading:
            continue
        if number in titles:
            contents.skip(number, _("it looks like a title"))
            continue
        row += blanks
        is_total = number == last and not row[code] and row[text].strip().lower() in _TOTALS
        if is_total and _is_sum(row[weight], contents):
            contents.skip(number, _("it looks like a total"))
        elif row[code].isdigit() and not row[weight]:  # Baidu's English rows have no code
            contents.word(number, row[text], "", row[code])
        else:
            contents.word(number, row[text], row[code], row[weight], row[tag].strip().lower())


def _is_sum(cell: str, contents: Contents) -> bool:
    """Whether the cell adds up the weights so far."""
    total = sum(word[2] for word in contents.words)
    return len(contents.words) > 1 and cell.strip().replace(",", "") == f"{total:.0f}"


def _rows(lines: list[str], contents: Contents, delimiter: str) -> Iterator[Row]:
    is_quoted = delimiter != "\t" or any(line.startswith('"') for line in lines[:_SAMPLE])
    ended = (line + "\n" for line in lines)
    reader = csv.reader(
        ended,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=is_quoted,
    )
    try:
        for row in reader:
            if "".join(row).strip() and not row[0].startswith(("# ", "#@", "sep=", "```")):
                yield reader.line_num, row
    except csv.Error as error:
        message = _("{file}:{line}: not valid CSV ({cause}).")
        raise QiaopinError(
            message.format(file=contents.file, line=reader.line_num, cause=error)
        ) from error


def _heading(sample: list[Row]) -> tuple[int, dict[str, int]] | None:
    """The line of the column names, which may come after a title, and each role's column."""
    for place, (number, row) in enumerate(sample[:10]):
        roles = [_ROLES.get(cell.strip().lower()) for cell in row]
        columns = {role: roles.index(role) for role in roles if role}
        is_data = any(_NUMBER.fullmatch(cell) or is_reading(row[0], cell) for cell in row[1:])
        if len(columns) > 1 or (columns and not place and not is_data):
            guessed = _columns_by_content([row for _n, row in sample[place + 1 :]])
            return number, {"text": guessed["text"]} | columns
    return None


def _titles(sample: list[Row]) -> list[int]:
    """The lines of one cell above a table whose rows all have several."""
    lone = [number for number, row in sample if not "".join(row[1:]).strip()]
    is_on_top = lone == [number for number, _row in sample[: len(lone)]]
    return lone if is_on_top and 2 * len(lone) <= len(sample) - 2 else []


def _columns_by_content(rows: list[list[str]]) -> dict[str, int]:
    width = min(max(map(len, rows), default=1), 50)
    rows = [[cell.strip() for cell in row] + [""] * width for row in rows]
    columns: dict[str, int] = {}

    def assign(
        role: str, fits: Callable[[list[str], str], object], counts: Callable[[str], object] = bool
    ) -> None:
        for column in range(width):
            filled = [row for row in rows if row[column] and counts(row[column])]
            fitting = sum(bool(fits(row, row[column])) for row in filled)
            if column not in columns.values() and 2 * fitting >= len(filled) > 0:
                columns.setdefault(role, column)

    assign("text", lambda row, cell: max(cell) >= "〇")
    assign("text", lambda row, cell: not _NUMBER.fullmatch(cell))
    text = columns.setdefault("text", 0)
    assign("code", lambda row, cell: _is_code(row[text], cell), lambda cell: not cell.isdigit())
    assign("weight", lambda row, cell: _NUMBER.fullmatch(cell))
    assign("tag", lambda row, cell: cell.lower() in TAGS)
    return columns


def _is_code(text: str, cell: str) -> bool:
    return cell not in TAGS and is_reading(text, cell)


def _has_shortcuts(sample: list[Row], columns: dict[str, int], size: int) -> bool:
    """Whether this is Rime's custom_phrase.txt without its first line."""
    codes = [row[1].strip() for _number, row in sample if len(row) > 1]
    others = [code for code in codes if code.isalpha() and code.isascii() and code not in TAGS]
    return "code" not in columns and size <= _MOST_SHORTCUTS and 2 * len(others) > len(codes)
