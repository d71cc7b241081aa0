"""Fine-tuning, with a tiny encoder that starts from random weights."""

import re
from dataclasses import replace

import pytest

import ecoref
import ecoref.testing
import ecoref_neural
from conftest import marked, toy_corpus
from ecoref_neural.outputs import BEGIN, INSIDE, OUTSIDE

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from ecoref_neural.rebuild.distil import distilled, model_labels  # noqa: E402
from ecoref_neural.training import export  # noqa: E402
from ecoref_neural.training.lessons import UNKNOWN, lessons_from  # noqa: E402
from ecoref_neural.training.network import Network  # noqa: E402
from ecoref_neural.training.tuning import fine_tuned  # noqa: E402

segmented = ecoref.Pipeline.of("segmenter")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    words = sorted({word for d in toy_corpus() for word in re.findall(r"\w+|\S", d.text.lower())})
    vocabulary = {
        word: number for number, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    }
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(vocabulary), **shape)).save_pretrained(
        folder
    )
    return str(folder)


def recipe(folder, model):
    path = folder / "mine.toml"
    path.write_text(f"extends = 'neural'\n[options.encoder]\nmodel = '{model}'\nrate = 5e-3\n")
    return path


def test_a_recipe_learns_triggers_and_links_and_exports_them(cli, tiny, toy_file, tmp_path):
    done = cli("train", toy_file, "-o", model := tmp_path / "m.ecoref", "--recipe", recipe(tmp_path, tiny))
    assert "fine-tuning" in done.stderr
    scores = ecoref.evaluate(toy_corpus(4, seed=1), model=model).as_dict()
    assert scores["triggers"]["f1"] > 0.9
    assert scores["conll"]["f1"] > 0.8


def test_an_encoder_that_does_not_load_is_named(cli, toy_file, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    done = cli("train", toy_file, "-o", tmp_path / "m", "--recipe", recipe(tmp_path, empty), status=1)
    assert f"the encoder '{empty}' cannot be loaded" in done.stderr


def test_the_encoder_keeps_its_contracts(tiny):
    others = ["neural", "neural-triggers", "neural-attribute"]
    checked = ecoref.testing.check(
        ecoref_neural, options={"encoder": {"model": tiny, "epochs": 1}}, skip=others
    )
    assert checked == ["annotator encoder"]


def test_weights_stay_whole_where_8_bits_would_change_the_answers(tiny, monkeypatch):
    network = Network(tiny).eval()
    windows = network.cutter.windows(document := segmented("A man was arrested."))
    small = export.exported(network, [document])
    monkeypatch.setattr(export, "_FAITHFUL", 2)
    full = export.exported(network, [document])
    assert len(full.state["graph"]) > len(small.state["graph"])
    assert full.read(windows[0]) == pytest.approx(
        network.read(windows)[windows[0]].detach().numpy(), abs=1e-4
    )


def test_only_the_annotated_part_teaches_what_is_no_trigger(tiny):
    document, cutter = segmented(marked("He {gave up}. She left. They {met}.")), Network(tiny).cutter
    (partly,) = lessons_from([replace(document, annotated=((0, 11),)).annotated_part()], cutter, False)
    assert partly.tags == [OUTSIDE, BEGIN, INSIDE, OUTSIDE]
    only_triggers = replace(document, annotated=tuple(mention.span for mention in document.mentions))
    assert set(lessons_from([only_triggers], cutter, False)[0].tags) == {UNKNOWN}


@pytest.mark.parametrize("across", [False, True])
def test_an_event_name_holds_across_documents_only_on_request(tiny, across):
    documents = [
        segmented(marked(text, {"event": "v1"}, group="g")) for text in ("They {met}.", "A {visit}.")
    ]
    one, other = lessons_from(documents, Network(tiny).cutter, across)
    assert (one.events == other.events) == across


def test_a_student_learns_its_teachers_tags(tiny, tmp_path):
    texts = [segmented(document) for document in toy_corpus()]
    fine_tuned(tiny, texts, False, epochs=1, rate=5e-3, frozen=0, seed=0).save(tmp_path)
    labels = model_labels(Network(str(tmp_path)).eval(), texts)
    learnt = model_labels(distilled(tiny, texts, labels, epochs=1, rate=5e-3), texts)
    assert (labels[0][:, :3].argmax(1) == BEGIN).sum() == len(texts[0].mentions)
    assert (learnt[0][:, :3].argmax(1) == labels[0][:, :3].argmax(1)).all()
