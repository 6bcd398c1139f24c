"""Sogou's .scel (also QQ's .qcel), Baidu's .bdict (also .bcd) and QQ's .qpyd."""

import re
import struct
import zlib
from collections.abc import Callable
from string import ascii_lowercase, digits
from typing import Any

from qiaopin.data.dictionaries.codes import MAX_WORD, sounded_parts
from qiaopin.data.dictionaries.contents import MAX_ENTRIES, Contents, too_large
from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.syllables import SYLLABLES, standard_syllable

MAX_UNPACKED = 256 << 20  # bytes
_SHORTCUT_POSITION = 3  # the file is not the user's own choice, so it must not take first place

_NOT_IN_SOGOU = {"biang", "cei", "hm", "hng", "m", "n", "ng", "nia"}
_SOGOU_SYLLABLES = sorted(
    name.replace("ve", "ue") for name in SYLLABLES if name not in _NOT_IN_SOGOU
)
_SOGOU_TABLE = dict(enumerate([*_SOGOU_SYLLABLES, *ascii_lowercase, *digits])) | {482: ""}
_BAIDU_INITIALS = "c,d,b,f,g,h,ch,j,k,l,m,n,,p,q,r,s,t,sh,zh,w,x,y,z".split(",")  # noqa: SIM905
_BAIDU_FINALS = (  # noqa: SIM905
    "uang iang iong ang eng ian iao ing ong uai uan ai an ao ei en er ua ie in iu ou ia ue ui un uo"
    " a e i o u v"
).split()


class _Cursor:
    """Reads little-endian values, and never past the end."""

    def __init__(self, data: bytes, place: int = 0) -> None:
        self._data = data
        self.place = place

    def take(self, size: int) -> bytes:
        start, self.place = self.place, self.place + size
        if self.place > len(self._data):
            raise EOFError
        return self._data[start : self.place]

    def numbers(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def short(self) -> int:
        return int.from_bytes(self.take(2), "little")

    def blob(self) -> bytes:
        return self.take(self.short())

    def text(self, size: int | None = None) -> str:
        return (self.blob() if size is None else self.take(size)).decode("utf-16-le")


def binary_reader(head: bytes) -> Callable[[bytes, Contents], None] | None:
    """The reader for a file that opens with these eight bytes."""
    if head[4:8] in (b"DCS\1", b"ECS\1", b"\xd2mS\1"):
        return _guarded(_read_scel, "Sogou .scel")
    if head == b"biptbdsw":
        return _guarded(_read_bdict, "Baidu .bdict")
    if head == b"\x09\xa6\x1e\x7d\1\0\0\0":
        return _guarded(_read_qpyd, "QQ .qpyd")
    return None


def _guarded(
    read: Callable[[bytes, Contents], None], name: str
) -> Callable[[bytes, Contents], None]:
    def guarded(data: bytes, contents: Contents) -> None:
        contents.format = name
        try:
            read(data, contents)
        except (EOFError, ValueError, LookupError, struct.error, zlib.error) as error:
            message = (
                _("{file} is a {format} file that was cut short. Download it again.")
                if isinstance(error, EOFError)
                else _("{file} is a damaged {format} file. Download it again.")
            )
            raise QiaopinError(message.format(file=contents.file, format=name)) from error

    return guarded


def _check_count(count: int, data: bytes, contents: Contents) -> None:
    if count > len(data):
        raise EOFError
    if count > MAX_ENTRIES:
        raise too_large(contents.file)


def _read_scel(data: bytes, contents: Contents) -> None:
    phrases, phrase_offset, phrase_bytes = _Cursor(data, 0x5C).numbers("III")
    blocked, block_offset, block_bytes = _Cursor(data, 0x74).numbers("III")
    groups, word_count = _Cursor(data, 0x120).numbers("II")
    _check_count(phrases + word_count, data, contents)
    if blocked:
        _Cursor(data, block_offset).take(block_bytes)  # never imported, but it shows a cut
    cursor = _Cursor(data, *_Cursor(data).numbers("I"))
    table = dict(_SOGOU_TABLE)
    for _entry in range(*cursor.numbers("I")):
        index = cursor.short()
        table[index] = cursor.text().lower()

    def names_of(indices: bytes) -> list[str]:
        return [table[index] for (index,) in struct.iter_unpack("<H", indices)]

    number = 0
    for _group in range(groups):
        size, code = cursor.short(), " ".join(names_of(cursor.blob())[: 2 * MAX_WORD])
        if (number := number + size) > word_count:
            raise ValueError
        for place in range(number - size, number):
            contents.word(place + 1, cursor.text(), code, any_code=True)
            cursor.blob()
    if number != word_count:
        raise ValueError
    cursor = _Cursor(_Cursor(data, phrase_offset).take(phrase_bytes) if phrases else b"")
    for place in range(number + 1, number + phrases + 1):
        start = cursor.place
        size, kind = cursor.numbers("HB14x")
        names = names_of(cursor.blob()) if kind == 1 else [cursor.text()]
        text = _unescaped(cursor.text())
        cursor.place = max(start + size, cursor.place)
        # The code is what to type, and is the reading only if it matches one to one.
        is_hanzi = sum(not part.isascii() for part in sounded_parts(text)) == len(text)
        if (
            kind == 1
            and is_hanzi
            and len(names) == len(text)
            and all(map(standard_syllable, names))
        ):
            contents.word(place, text, " ".join(names))
        else:
            contents.shortcut(place, "".join(names), text, _SHORTCUT_POSITION)


def _unescaped(text: str) -> str:
    """Sogou spells an emoji out after a dollar sign, at times once for each kind of phone."""

    def character(match: re.Match[str]) -> str:
        return match[1].rpartition("|")[2].encode().decode("unicode-escape")

    spelt = re.sub(r"\$((?:\|?(?:\\u[0-9a-fA-F]{4}|\\U000[0-9a-fA-F]{5}))+)", character, text)
    return spelt.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _read_bdict(data: bytes, contents: Contents) -> None:
    counts = _Cursor(data, 0x70).numbers("III")
    _check_count(sum(counts), data, contents)
    cursor, number = _Cursor(data, 0x350), 0
    readers = (_baidu_chinese, _baidu_english, _baidu_mixed)
    for head, count, read in zip((0x40, 0x50, 0x60), counts, readers, strict=True):
        cursor.place = _Cursor(data, head).numbers("I")[0] or cursor.place
        for _entry in range(count):
            number += 1
            text, code, weight = read(cursor)
            contents.word(number, text, code, str(weight), any_code=True)


def _baidu_chinese(cursor: _Cursor) -> tuple[str, str, int]:
    size, weight = cursor.numbers("HH")
    names = [
        chr(final) if initial == 0xFF else _BAIDU_INITIALS[initial] + _BAIDU_FINALS[final]
        for initial, final in struct.iter_unpack("BB", cursor.take(2 * size))
    ]
    return cursor.text(2 * size), " ".join(names), weight


def _baidu_english(cursor: _Cursor) -> tuple[str, str, int]:
    size, weight = cursor.numbers("HH")
    return cursor.take(size).decode("ascii"), "", weight


def _baidu_mixed(cursor: _Cursor) -> tuple[str, str, int]:
    code_size, weight, stray_size, text_size = cursor.numbers("HHHH")
    code = cursor.text(2 * (code_size or stray_size))
    return cursor.text(2 * text_size), code if code_size else "", weight


def _read_qpyd(data: bytes, contents: Contents) -> None:
    offset, size, unpacked_size, count = _Cursor(data, 0x38).numbers("IIII")
    packed = _Cursor(data, offset).take(size)
    if unpacked_size > MAX_UNPACKED:
        message = _("{file} unpacks to more than {size} MB.")
        raise QiaopinError(message.format(file=contents.file, size=MAX_UNPACKED >> 20))
    stream = zlib.decompressobj()
    unpacked = stream.decompress(packed, unpacked_size + 1)
    if len(unpacked) != unpacked_size or not stream.eof or 10 * count > unpacked_size:
        raise ValueError
    _check_count(count, unpacked, contents)
    left = unpacked_size  # entries that share their bytes could multiply the file many times over
    index = struct.iter_unpack("<BB4xI", unpacked[: 10 * count])
    for number, (code_size, text_size, start) in enumerate(index, 1):
        cursor = _Cursor(unpacked, start)
        if (left := left - text_size) < 0:
            raise ValueError
        code = cursor.take(code_size).decode("ascii")
        contents.word(number, cursor.text(text_size), code, any_code=True)
