import pytest

from qiaopin.data.errors import QiaopinError
from qiaopin.data.treebanks import read_treebank

SENTENCES = [[("上海", "ns"), ("/", "w"), ("1/2", "m")], [("#", "w"), ("好", "a")]]
FORMS = {
    "columns": "上海\tns\n/\tw\n1/2\tm\n\n\n#\tw\n好\ta",
    "columns with a title": "Word\tTag\n上海\tns\n/\tw\n1/2\tm\n\n#\tw\n好\ta\n",
    "quoted": '"上海"\t"ns"\n/\tw\n"1/2"\t"m"\n\n#\tw\n好\ta',
    "spaces": "上海 ns\n/ w\n1/2  m\n\n# w\n好 a\n",
    "slashes": "[上海/ns  //w]nt 1/2/m\n\n#/w 好/a\n",
    "conllu": "# text = x\n1-2\tx\t_\t_\t_\n1\t上海\t_\tns\tNR\n2\t/\t_\t_\tw\n3\t1/2\t_\tm\t_\n\n"
    "1\t#\t_\tw\t_\n2\t好\t_\ta\t_\n",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_every_form_gives_the_same_sentences(tmp_path, form, encoding):
    file = tmp_path / "bank"
    file.write_text(FORMS[form], encoding, newline="\r\n")
    assert read_treebank(file) == SENTENCES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("My treebank\n好\ta\n", "bank:1: expected word<TAB>tag"),
        ("a\t好\n", "seems to put the tag first"),
        ("", "holds no tagged sentences"),
        ("好\ta\n坏\n", "bank:2: expected word<TAB>tag"),
        ("好/a 的/u\n坏 的/u\n", "bank:2: expected word/tag, but found '坏'"),
        ("1\t好\t_\ta\t_\n2\t坏\n", "bank:2: expected a CoNLL-U row"),
    ],
)
def test_a_fault_names_its_line(tmp_path, text, message):
    (tmp_path / "bank").write_text(text, "utf-8")
    with pytest.raises(QiaopinError, match=message):
        read_treebank(tmp_path / "bank")


def test_brackets_that_are_words_stay(tmp_path):
    (tmp_path / "bank").write_text("[/w 好/a ]/w [狗头]/x NO]/x", "utf-8")
    [sentence] = read_treebank(tmp_path / "bank")
    assert [word for word, _ in sentence] == ["[", "好", "]", "[狗头]", "NO]"]
