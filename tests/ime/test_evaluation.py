import pytest

from qiaopin.data.errors import QiaopinError
from qiaopin.ime.clauses import Clause
from qiaopin.ime.evaluation import read_clauses


def test_a_spreadsheets_quotes_are_not_text(tmp_path):
    file = tmp_path / "clauses.tsv"
    file.write_text('"nihao"\t"你好"\t"他说："""\t"ni hao"\r\n', encoding="utf-16")
    assert list(read_clauses(None, file)) == [Clause("你好", '他说："', ("ni", "hao"))]


def test_a_clause_that_the_preedit_cannot_hold_is_refused(tmp_path):
    file = tmp_path / "clauses.tsv"
    file.write_text(f"\t{'好' * 86}\t\t{'hao ' * 86}\n", encoding="utf-8")
    with pytest.raises(QiaopinError, match="256 keys"):
        list(read_clauses(None, file))
