"""Feature sets that answer with columns, beside those that answer pair by pair."""

import numpy as np
import pytest

import ecoref
from conftest import plugin, toy_corpus
from ecoref.learning.table import end_to_end, side_by_side
from ecoref_boost.dense import frequent_columns, to_matrix

TABLE = ecoref.Table(3, {"near": np.array([True, False, True]), "kind": np.array(["a", None, "b"], object)})
ROWS = [{"near": True, "kind": "a"}, {"near": False}, {"near": True, "kind": "b"}]


def test_a_table_reads_as_rows():
    assert list(TABLE) == ROWS
    assert (TABLE[-1], list(TABLE[1:])) == (ROWS[-1], ROWS[1:])
    with pytest.raises(IndexError):
        TABLE[3]


def test_tables_join_with_rows_and_with_tables_of_other_columns():
    assert list(side_by_side([TABLE, [{"x": 1}, {}, {}]])) == [ROWS[0] | {"x": 1}, *ROWS[1:]]
    other = ecoref.Table(1, {"near": np.array([False]), "role": np.array(["r"], object)})
    assert list(end_to_end([TABLE, [], other])) == [*ROWS, {"near": False, "role": "r"}]


def test_a_table_and_its_rows_give_one_matrix():
    table = side_by_side([TABLE, [{"tags": ["x", "y"]}, {"size": 2.5}, {"tags": ["y"]}]])
    columns = frequent_columns(table, fewest=1)
    assert columns.names() == frequent_columns(list(table), fewest=1).names()
    assert to_matrix(table, columns).tolist() == to_matrix(list(table), columns).tolist()


def by_pair(event, mention):
    return {"same_subtype": event.last.subtype == mention.subtype, "word": mention.trigger}


class ByColumn:
    def prepare_columns(self, documents):
        mentions = [mention for document in documents for mention in document.mentions]
        subtypes, words = np.array([m.subtype for m in mentions]), np.array([m.trigger for m in mentions])
        return lambda earlier, later: {
            "same_subtype": subtypes[earlier] == subtypes[later],
            "word": words[later],
        }


class TooShort:
    def prepare_columns(self, documents):
        return lambda earlier, later: {"gap": np.zeros(len(later) - 1)}


def trained(feature_set, scorer, clusterer, folder):
    steps = "".join(
        f'[[steps]]\nname = "{name}"\n' for name in ("segmenter", "tagger", "lemmatizer", "coref")
    )
    (folder / "recipe.toml").write_text(
        f'{steps}features = ["mine", "distance"]\nscorer = {scorer}\n'
        f'clusterer = {{ name = "{clusterer}", block = false }}\n'
    )
    registry = ecoref.Registry(plugin(feature_sets={"mine": feature_set}))
    model = folder / "model"
    options = {"recipe": folder / "recipe.toml", "given": "mentions", "registry": registry, "overwrite": True}
    ecoref.train(toy_corpus(), model, **options)
    return ecoref.load(model, registry=registry)


TREES = '{ name = "trees", trees = 10, share = 1.0 }'


@pytest.mark.parametrize(("scorer", "clusterer"), [('"maxent"', "average-link"), (TREES, "left-to-right")])
def test_both_shapes_give_the_same_links(scorer, clusterer, tmp_path):
    def links(feature_set):
        pipeline = trained(feature_set, scorer, clusterer, tmp_path)
        documents = pipeline.run_batch([pipeline.prepare(d, "coreference") for d in toy_corpus(seed=1)[:3]])
        return [m.link and m.link[:2] for document in documents for m in document.mentions]

    expected = links(by_pair)
    assert any(expected)
    assert links(ByColumn) == expected


def test_a_column_of_the_wrong_length_is_named(tmp_path):
    with pytest.raises(ecoref.EcorefError, match=r"mine\.gap has the shape"):
        trained(TooShort, '"maxent"', "average-link", tmp_path)
