import pytest

from qiaopin.decoder.rescoring import MaskedRescorer
from qiaopin.ime.backend import load_backend
from qiaopin.ime.explanation import explain
from qiaopin.ime.settings import Settings


@pytest.fixture
def converter(tiny_store):
    return load_backend(Settings(neural_scorer=False), model_file=tiny_store).converter


@pytest.mark.parametrize("keys", ["xianjichang", "zhegefangan", "wmqubeij", "zhognguo", "ni'"])
def test_paths_cover_the_keys_and_their_edges_explain_their_cost(converter, keys):
    conversion = converter.convert(keys)
    converter.convert("nihao")  # the decoder has moved on since
    paths = explain(conversion, converter.decoder).paths
    assert paths[0].text == conversion.paths[0].text
    assert [path.cost for path in paths] == sorted(path.cost for path in paths)
    endings = {}
    for path in paths:
        starts, ends, texts = zip(*(edge.place for edge in path.edges), strict=True)
        assert ((*starts, len(keys)), "".join(texts)) == ((0, *ends), path.text)
        # What the edges leave unexplained depends on the last two words alone.
        last = tuple(edge.place for edge in path.edges[-2:])
        assert endings.setdefault(last, path.ending_cost) == pytest.approx(
            path.ending_cost, abs=1e-3
        )
        assert -1.3 < path.ending_cost < 1.3


def test_the_neural_cost_falls_on_the_word_in_dispute(converter):
    converter.rescorer = MaskedRescorer(
        lambda question: [20.0 * (c == "她") for slot in question.slots for c in slot.choices]
    )
    conversion = converter.convert("tahenhao")
    best = explain(conversion, converter.decoder).paths[0]
    assert best.text == "她很好"
    assert [edge.costs.neural for edge in best.edges] == [conversion.paths[0].neural_cost, 0, 0]
    assert best.edges[0].costs.neural < 0
