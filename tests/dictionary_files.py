"""Small files in other programs' binary formats, built from their published layouts."""

import struct
import zipfile
import zlib

BAIDU_INITIALS = {"f": 3, "j": 7, "l": 9, "t": 17, "": 12}
BAIDU_FINALS = {"ian": 5, "an": 12, "ou": 21, "u": 31}


def wide(text):
    return text.encode("utf-16-le")


def blob(data):
    return struct.pack("<H", len(data)) + data


def indices(numbers):
    return blob(struct.pack(f"<{len(numbers)}H", *numbers))


def scel(table=(), groups=(), phrases=(), blocked=(), mark=b"DCS\1"):
    """A group is syllable indices and its words; a phrase, indices or letters and its text."""
    body = struct.pack("<I", len(table))
    body += b"".join(struct.pack("<H", n) + blob(wide(name)) for n, name in enumerate(table))
    for code, words in groups:
        body += struct.pack("<H", len(words)) + indices(code)
        body += b"".join(blob(wide(word)) + blob(bytes(10)) for word in words)
    records = b""
    for code, text in phrases:
        is_letters = isinstance(code, str)
        rest = (blob(wide(code)) if is_letters else indices(code)) + blob(wide(text))
        records += struct.pack("<HB14x", 17 + len(rest), not is_letters) + rest
    block_list = b"".join(struct.pack("<H", len(word)) + wide(word) for word in blocked)
    head = bytearray(0x1540)
    struct.pack_into("<I4s", head, 0, len(head), mark)
    end = len(head) + len(body)
    struct.pack_into("<III", head, 0x5C, len(phrases), end, len(records))
    struct.pack_into("<III", head, 0x74, len(blocked), end + len(records), len(block_list))
    struct.pack_into("<II", head, 0x120, len(groups), sum(len(words) for _, words in groups))
    return bytes(head) + body + records + block_list


def bdict(chinese=(), english=(), mixed=(), has_offsets=True):
    """A Chinese entry is text and (initial, final) pairs; a mixed one, text and its code."""

    def sound(initial, final):
        if initial is None:
            return bytes([0xFF, ord(final)])
        return bytes([BAIDU_INITIALS[initial], BAIDU_FINALS[final]])

    sections = [
        [
            struct.pack("<HH", len(text), 7) + b"".join(sound(*s) for s in sounds) + wide(text)
            for text, sounds in chinese
        ],
        [struct.pack("<HH", len(word), 0) + word.encode() for word in english],
        [
            struct.pack("<HHHH", len(code), 0, 0, len(text)) + wide(code) + wide(text)
            for text, code in mixed
        ],
    ]
    data = bytearray(b"biptbdsw".ljust(0x350, b"\0"))
    for number, entries in enumerate(sections):
        section = b"".join(entries)
        if has_offsets:
            struct.pack_into("<II", data, 0x40 + 16 * number, len(data), len(section))
        struct.pack_into("<I", data, 0x70 + 4 * number, len(entries))
        data += section
    return bytes(data)


def qpyd(entries, padding=0, claimed_size=None):
    """An entry is text and its code. `padding` bytes are unpacked after the last."""
    index, body = b"", b""
    for text, code in entries:
        index += struct.pack("<BBfI", len(code), len(wide(text)), 1, 10 * len(entries) + len(body))
        body += code.encode() + wide(text)
    unpacked = index + body + bytes(padding)
    packed = zlib.compress(unpacked, 1)
    head = bytearray(b"\x09\xa6\x1e\x7d\1\0\0\0".ljust(0x60, b"\0"))
    size = len(unpacked) if claimed_size is None else claimed_size
    struct.pack_into("<IIII", head, 0x38, len(head), len(packed), size, len(entries))
    return bytes(head) + packed


def write_docx(file, body, prologue=""):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    xml = f'{prologue}<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", xml)
    return file
