"""What follows the prefix `u`: a character's strokes, or the pinyin of its parts."""

from qiaopin.data.tables import shipped_table

_UNFINISHED = 200  # past these, another key is quicker than paging


def characters_shaped(keys: str) -> dict[str, str]:
    """Characters and their pinyin: those that the keys describe whole, then those they begin."""
    keys = keys.replace("'", "")
    strokes, parts = shipped_table("strokes"), shipped_table("parts")
    as_strokes = keys.replace("d", "n")  # a dot counts as a falling stroke
    rows = sorted(strokes.exactly(as_strokes) + parts.exactly(keys))
    rows += sorted(strokes.starting_with(as_strokes) + parts.starting_with(keys))[:_UNFINISHED]
    return {row[2]: row[4:] for row in rows}  # a row is like "7 犇 bēn"
