import stat
from pathlib import Path

import pytest

from qiaopin.data.documents import Document
from qiaopin.data.drafts import Change, new_draft, stored_drafts
from qiaopin.data.errors import QiaopinError

DOCUMENT = Document(Path("信.txt"), "gb18030", line_end="\r\n")


@pytest.fixture
def draft():
    draft = new_draft()
    draft.rewrite(DOCUMENT, ["一\n", "二"], is_modified=False)
    yield draft
    draft.close()


def test_a_draft_cut_off_anywhere_gives_its_last_whole_change(draft):
    start = draft.file.stat().st_size
    assert draft.read() == (DOCUMENT, "一\n二", False)
    draft.record(Change(1, 1, ["二\n", "三"]))
    draft.record(Change(0, 2, ["四\u2028\n"]))
    content, texts = draft.file.read_bytes(), []
    for size in range(start, len(content) + 1):
        draft.file.write_bytes(content[:size])
        texts.append(draft.read().text)
    assert list(dict.fromkeys(texts)) == ["一\n二", "一\n二\n三", "四\u2028\n三"]


def test_only_the_user_can_read_it(draft):
    assert stat.S_IMODE(draft.file.stat().st_mode) == 0o600


def test_one_from_a_newer_version_is_set_aside_whole(draft):
    content = draft.file.read_bytes().replace(b'"version": 1', b'"version": 2')
    draft.file.write_bytes(content)
    with pytest.raises(QiaopinError, match="kept in"):
        draft.read()
    assert not stored_drafts()
    assert draft.file.with_suffix(".unreadable").read_bytes() == content
