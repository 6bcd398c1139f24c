import stat

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from qiaopin.data.documents import MAX_BYTES, Document, open_document, save_document
from qiaopin.data.errors import QiaopinError

TEXT = "第一行，你好。\n\n\xa0第二行 𠀀\n"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16-le", "utf-16-be"])
def test_a_file_is_saved_as_it_came(tmp_path, encoding, mark, end):
    file = tmp_path / "a.txt"
    file.write_bytes((mark + TEXT.replace("\n", end)).encode(encoding))
    document, text = open_document(file)
    assert text == TEXT
    save_document(document, text + "再见\n", file)
    assert file.read_bytes() == (mark + f"{TEXT}再见\n".replace("\n", end)).encode(encoding)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("a你\r\n\u2029\u2028", max_size=12), st.text("a你\n", max_size=12))
def test_mixed_line_ends_stay_and_never_swallow_a_line(tmp_path, original, edited):
    file = tmp_path / "a.txt"
    file.write_bytes(original.encode())
    document, text = open_document(file, "utf-8")
    save_document(document, text, file)
    assert file.read_bytes() == original.encode()
    save_document(document, edited, file)
    assert open_document(file, "utf-8")[1] == edited


def test_saving_keeps_a_link_and_the_mode(tmp_path):
    file, link = tmp_path / "a.sh", tmp_path / "link"
    file.write_text("old")
    file.chmod(0o750)
    link.symlink_to(file)
    save_document(open_document(link)[0], "new", link)
    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == ("new", 0o750)


def test_failures_name_their_cause(tmp_path):
    with pytest.raises(QiaopinError, match=r"Cannot write .*No such file"):
        save_document(Document(), "text", tmp_path / "gone" / "a.txt")
    with pytest.raises(QiaopinError, match="not a text file"):
        open_document(tmp_path)
    with (tmp_path / "big.txt").open("wb") as stream:
        stream.truncate(MAX_BYTES + 1)
    with pytest.raises(QiaopinError, match="larger than"):
        open_document(tmp_path / "big.txt")
