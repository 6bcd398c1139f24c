import ast
import re
from pathlib import Path

from qiaopin.data.language import chinese_messages

ROOT = Path(__file__).parent.parent
LAYERS = ("ui", "ime", "decoder", "lm", "data")


def english_messages():
    trees = (
        ast.parse(file.read_text(encoding="utf-8"))
        for layer in LAYERS
        for file in (ROOT / layer).rglob("*.py")
    )
    return {
        node.args[0].value
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in ("_", "N_")
        and isinstance(node.args[0], ast.Constant)
    }


def test_every_message_is_translated_and_no_translation_is_left_over():
    assert english_messages() == chinese_messages().keys()


def test_a_translation_has_the_fields_of_its_message():
    fields = re.compile(r"\{(\w*)").findall
    for english, chinese in chinese_messages().items():
        assert set(fields(english)) == set(fields(chinese)), english
