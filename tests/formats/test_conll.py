import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecoref
from conftest import marked, toy_corpus, triggers_by_event
from ecoref import EcorefError


def columns(*rows, header="(d); part 000"):
    return "\n".join([f"#begin document {header}", *rows, "#end document", ""])


def round_trip(documents, folder):
    ecoref.write(documents, folder / "out.conll")
    return list(ecoref.read(folder / "out.conll"))


@pytest.mark.parametrize(
    "row", ["{} {}", "d 0 {} {}", "d\t0\t0\t{}\t{}", "d  0  0  {}  NN  *  -  -  -  -  *  (ARG0*)  {}  "]
)
def test_chains_are_in_the_last_column_however_many_there_are(read, row):
    cells = [("It", "-"), ("blew", "(7"), ("up", "7)"), None, ("blast", "(7)"), ("fire", "(8)")]
    [document] = read("a.txt", columns(*(row.format(*cell) if cell else "" for cell in cells)))
    assert triggers_by_event(document) == [["blew up", "blast"], ["fire"]]
    assert (document.text, len(document.sentences)) == ("It blew up\nblast fire", 2)


def test_a_file_may_have_chains_alone(read):
    [document] = read("a.conll", columns("(1)", "-", "(1)"))
    assert [len(event.mentions) for event in document.events] == [2]


def test_nested_mentions(read):
    [document] = read("a.conll", columns("a (1|(1|(2)", "b 1)", "c 1)"))
    assert triggers_by_event(document) == [["a"], ["a b", "a b c"]]


def test_a_word_may_begin_with_a_hash_and_so_may_a_comment(read):
    [document] = read("a.conll", columns("# a comment", "#MeToo (1)", "spread -"))
    assert (document.text, triggers_by_event(document)) == ("#MeToo spread", [["#MeToo"]])


def test_a_repeated_mention_stays_in_its_first_chain(read, caplog):
    [document] = read("a.conll", columns("a (1)", "b (2)|(1)", "c (2)"))
    assert triggers_by_event(document) == [["a", "b"], ["c"]]
    assert "1 repeated mentions dropped" in caplog.text


def test_parts_are_documents_of_their_own(read, tmp_path):
    documents = read(
        "a.conll", columns("a -", header="(x/y); part 0") + columns("b -", header="(x/y); part 1")
    )
    ids = ["x/y", "x/y; part 001"]
    assert [d.id for d in documents] == [d.id for d in round_trip(documents, tmp_path)] == ids


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (columns("a (1", "b -"), "line 2: a mention of chain 1 begins here, and never ends"),
        (columns("a -", "b 1)"), "line 3: a mention of chain 1 ends here"),
        (columns("a NN"), "line 2: the last column is 'NN'"),
        (columns("a " + "(11)" * 60 + "x"), "line 2: the last column"),
        (columns("a -").removesuffix("#end document\n"), "it is cut off"),
        (columns("a -").removesuffix("#end document\n") + columns("b -"), "line 3: the document before it"),
        ("a -\n", "line 1: it is outside"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(read, content, cause):
    with pytest.raises(EcorefError, match=rf"a\.conll: {cause}"):
        read("a.conll", content)


def test_a_corpus_scores_perfectly_against_its_own_columns(tmp_path, caplog):
    corpus = toy_corpus(3)
    scores = ecoref.score(corpus, round_trip(corpus, tmp_path))
    assert {counts.f1 for counts in scores.counts.values()} == {1}
    assert "CoNLL cannot hold: types (21), polarity (21)" in caplog.text


def test_a_trigger_inside_a_word_becomes_a_word(tmp_path):
    [document] = round_trip([marked("A counter{attack}.")], tmp_path)
    assert (document.text, triggers_by_event(document)) == ("A counter attack .", [["attack"]])


@pytest.mark.parametrize("name", ["a b", "#1", "f(x);", "a; part b"])
def test_ids_survive(tmp_path, name):
    assert round_trip([marked("{x}", id=name)], tmp_path)[0].id == name


def test_mentions_that_columns_would_confuse_are_reported(tmp_path, caplog):
    crossing = [ecoref.Mention(0, 3, event="v"), ecoref.Mention(2, 5, event="v")]
    round_trip([ecoref.Document("d", "a b c", crossing)], tmp_path)
    assert "mentions of one event that cross" in caplog.text


@given(st.lists(st.tuples(st.text("ab#(é💥-|", min_size=1, max_size=3), st.none() | st.sampled_from("xyz"))))
def test_words_and_chains_survive(tmp_path_factory, words):
    text = " ".join(f"{{{word}}}" if event else word for word, event in words)
    before = marked(text, *({"event": event} for _, event in words if event))
    [after] = round_trip([before], tmp_path_factory.mktemp("conll"))
    assert after.text == before.text
    assert [[m.span for m in e.mentions] for e in after.events] == [
        [m.span for m in e.mentions] for e in before.events
    ]
