"""Bad input gets one message with its place and cause, no traceback, and no half-written output."""

from dataclasses import replace

import pytest

import ecoref
from conftest import marked, toy_corpus
from ecoref import EcorefError, Layer


@pytest.fixture
def fails(cli, tmp_path):
    """Runs a command that must fail and leave no file behind, and returns its one error."""

    def run(*arguments):
        before = set(tmp_path.rglob("*"))
        result = cli(*arguments, status=1)
        [error] = [line for line in result.stderr.splitlines() if line.startswith("error: ")]
        assert "Traceback" not in result.output
        assert set(tmp_path.rglob("*")) == before
        return error

    return run


@pytest.fixture(params=["train", "experiment"])
def learn(request, fails, tmp_path):
    jobs = ["--jobs", 1] if request.param == "experiment" else []
    return lambda corpus, *more: fails(
        request.param, corpus, "-o", tmp_path / "new/out", "--recipe", "paper", *jobs, *more
    )


def saved(documents, path):
    ecoref.write(documents, path)
    return path


def test_a_cut_off_corpus(learn, toy_file, tmp_path):
    (tmp_path / "cut.jsonl").write_bytes(toy_file.read_bytes()[:-50])
    assert "cut.jsonl: line 12: it is cut off" in learn(tmp_path / "cut.jsonl")


def test_a_corpus_with_no_links(learn, tmp_path):
    error = learn(saved([d.without([Layer.COREFERENCE]) for d in toy_corpus(4)], tmp_path / "alone.jsonl"))
    assert "alone.jsonl: " in error
    assert "no coreference links to learn from" in error


def test_a_corpus_with_nothing_but_links(learn, tmp_path):
    corpus = [marked(f"{{a}} {{b}} {n}", {"event": "v"}, {"event": "v"}, id=str(n)) for n in range(2)]
    assert "no pairs that do not corefer" in learn(
        saved(corpus, tmp_path / "one.jsonl"), "--given", "mentions"
    )


def test_a_corpus_with_no_mentions(learn, tmp_path):
    error = learn(saved([ecoref.Document("d", "Words.")], tmp_path / "raw.jsonl"))
    assert "raw.jsonl: no document has event mentions" in error


def test_a_missing_corpus(learn, tmp_path):
    assert "nowhere: there is no such file or folder" in learn(tmp_path / "nowhere")


def test_an_unknown_feature_set(learn, toy_file):
    assert "no feature set named 'bass'" in learn(toy_file, "--add-features", "bass")


def test_coreference_cannot_be_given(learn, toy_file):
    assert "coreference cannot be given" in learn(toy_file, "--given", "coreference")


def test_offsets_outside_the_text(fails, toy_model, tmp_path):
    (tmp_path / "far.jsonl").write_text(
        '{"id": "d", "text": "Short.", "mentions": [{"begin": 4, "end": 40}]}'
    )
    error = fails("annotate", tmp_path / "far.jsonl", "--model", toy_model, "-o", tmp_path / "out.jsonl")
    assert "far.jsonl: line 1: the mention at 4-40 lies outside the text" in error


def test_a_model_that_finds_no_mentions_says_so(fails, toy_model, tmp_path):
    raw = saved([ecoref.Document("d", "A raid.")], tmp_path / "raw.jsonl")
    assert "'coref' needs mentions" in fails("annotate", raw, "--model", toy_model, "-o", tmp_path / "out")


def test_a_cut_off_model(fails, toy_file, toy_model, tmp_path):
    (tmp_path / "cut.ecoref").write_bytes(toy_model.read_bytes()[:2000])
    error = fails("annotate", toy_file, "--model", tmp_path / "cut.ecoref", "-o", tmp_path / "out")
    assert "cut.ecoref: it is damaged" in error


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("threshold = 0.3", "threshold = ", "it is not a valid recipe"),
        ("threshold = 0.3", "threshold = 3", "the option 'threshold' of the annotator 'coref' is wrong"),
        ("threshold = 0.3", "treshold = 0.3", "has no option 'treshold'"),
        ("threshold = 0.3", 'threshold = "auto"', "needs `tune_for`"),
        ('"maxent"\n', '"svm"\n', "no scorer named 'svm'"),
        ('"distance"', '"base"', "lists base more than once"),
        ('"tense"', '"mood"', "the option 'attribute'"),
    ],
)
def test_a_wrong_recipe(fails, recipe, toy_file, tmp_path, old, new, cause):
    error = fails("train", toy_file, "-o", tmp_path / "model", "--recipe", recipe(old, new))
    assert "edited.toml: " in error
    assert cause in error


def test_an_output_is_replaced_only_on_request(cli, fails, toy_file, tmp_path):
    (output := tmp_path / "out.jsonl").write_text("precious")
    assert "exists already" in fails("convert", toy_file, "-o", output)
    assert output.read_text() == "precious"
    cli("convert", toy_file, "-o", output, "--overwrite")
    assert output.read_bytes() == toy_file.read_bytes()


def test_an_output_that_is_a_link_stays_one(cli, toy_file, tmp_path):
    (tmp_path / "real.jsonl").touch()
    (tmp_path / "link.jsonl").symlink_to("real.jsonl")
    cli("convert", toy_file, "-o", tmp_path / "link.jsonl", "--overwrite")
    assert (tmp_path / "real.jsonl").read_bytes() == toy_file.read_bytes()


def test_a_failed_run_leaves_the_old_output(tmp_path):
    def documents():
        yield from toy_corpus(2)
        raise KeyboardInterrupt

    (output := tmp_path / "out.jsonl").write_text("precious")
    with pytest.raises(KeyboardInterrupt):
        ecoref.write(documents(), output, overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_wrong_usage_has_status_2(cli, toy_file):
    assert "The layers are: mentions" in cli("evaluate", toy_file, "--given", "triggers", status=2).stderr


def test_another_language_is_refused(toy_model):
    with pytest.raises(EcorefError, match="its language is 'nl'"):
        ecoref.load(toy_model)(replace(toy_corpus(1)[0], language="nl"))
