"""Components from a third party, which use only public names."""

import pytest

import ecoref
from conftest import marked, plugin, toy_corpus, triggers_by_event
from ecoref import EcorefError, Event, Layer, Registry

FEATURES = '["base", "distance", "arguments", "attributes"]'
COREF = '[[steps]]\nname = "coref"'
TYPES = """<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier"><types><typeDescription>
<name>org.example.Capital</name><supertypeName>uima.tcas.Annotation</supertypeName>
</typeDescription></types></typeSystemDescription>"""


def unlinked(document):
    return document.without([Layer.COREFERENCE])


def same_place(event, mention):
    places = [m.document.text[m.arguments[0].begin : m.arguments[0].end] for m in (event.last, mention)]
    return {"match": places[0] == places[1], "never": False}


def test_a_feature_set_is_learnt_saved_and_needed_at_load(train, recipe, tmp_path, caplog):
    caplog.set_level("INFO")
    registry, model = Registry(plugin(feature_sets={"place": same_place})), tmp_path / "model"
    train(output=model, recipe=recipe(FEATURES, '["distance"]'), add_features=["place"], registry=registry)
    assert "features that never fired: place.never" in caplog.text
    scores = ecoref.evaluate(toy_corpus(seed=1), model=model, given="mentions,arguments", registry=registry)
    assert scores["conll"].f1 == 1
    with pytest.raises(
        EcorefError, match="model: it needs the feature set 'place': install the plugin stranger"
    ):
        ecoref.load(model)


class Spy:
    """Looks for the answers everywhere that a feature set can reach."""

    def __init__(self):
        self.documents = []

    def __call__(self, event, mention):
        self.documents += [each.document for each in (*event.mentions, mention)]
        return {"constant": True}

    def saw_links(self):
        assert self.documents
        return any(
            len(d.events) < len(d.mentions)
            or any(m.event or m.link for m in d.mentions)
            or d.cas.select(Layer.COREFERENCE)
            for d in set(self.documents)
        )


@pytest.mark.parametrize("name", ["corpus.jsonl", "xmi"])
def test_no_feature_set_sees_gold_chains(train, tmp_path, name):
    spy, corpus = Spy(), tmp_path / name
    ecoref.write(toy_corpus(4), corpus)
    options = {"given": "mentions,arguments", "registry": Registry(plugin(feature_sets={"spy": spy}))}
    model = train(corpus, add_features=["spy"], **options)
    ecoref.evaluate(corpus, model=model, **options)
    model(next(ecoref.read(corpus)), redo="coreference")
    model(marked("{a} {b} {c}", {"event": "v"}, {"event": "v"}))
    ecoref.experiment(
        corpus, recipes="paper", add_features=["spy"], folds=2, repeats=1, ablation=False, jobs=1, **options
    )
    assert not spy.saw_links()


def test_training_sees_predicted_attributes_and_not_gold_ones(train):
    spy = Spy()
    train(add_features=["spy"], registry=Registry(plugin(feature_sets={"spy": spy})))
    assert all(len(m.confidence) == 4 for document in spy.documents for m in document.mentions)


class Memoriser:
    """A learnt feature set that would be perfect on the documents that taught it."""

    def fit(self, examples):
        self.chains = {e.gold.id: [mention.event for mention in e.gold.mentions] for e in examples}

    def prepare(self, document):
        chain = self.chains.get(document.id)
        return lambda event, mention: {
            "known": bool(chain) and chain[event.last.index] == chain[mention.index]
        }

    def get_state(self):
        return self.chains

    def set_state(self, state):
        self.chains = state


def test_a_learnt_feature_set_is_out_of_fold_in_training_and_whole_in_the_model(train, tmp_path, caplog):
    caplog.set_level("INFO")
    registry = Registry(plugin(feature_sets={"memory": Memoriser}))
    train(output=tmp_path / "model", add_features=["memory"], registry=registry)
    assert "memory.known" in next(line for line in caplog.messages if "never fired" in line)
    resolver = ecoref.load(tmp_path / "model", registry=registry).steps[-1].annotator.instance
    assert resolver.feature_sets[-1].instance.chains.keys() == {document.id for document in toy_corpus()}


def test_another_version_of_a_feature_set_is_an_error_at_load(train, tmp_path):
    train(
        output=tmp_path / "model",
        add_features=["m"],
        registry=Registry(plugin(feature_sets={"m": Memoriser})),
    )
    newer = type("Newer", (Memoriser,), {"version": 2})
    with pytest.raises(EcorefError, match="version 1 of the feature set 'm', and version 2 is installed"):
        ecoref.load(tmp_path / "model", registry=Registry(plugin(feature_sets={"m": newer})))


@pytest.mark.parametrize(
    ("feature_set", "cause"),
    [
        (
            lambda event, mention: 1 / 0,
            r"toy0: the feature set 'bad' failed with ZeroD.*test_plugins.py, line",
        ),
        (lambda event, mention: None, "the feature set 'bad' failed"),
        (lambda event, mention: {"x": mention}, r"the feature bad\.x is a Mention"),
        (lambda event, mention: {"x": [1, 2]}, r"the feature bad\.x is a list that holds more than strings"),
    ],
)
def test_a_faulty_feature_set_is_named(train, feature_set, cause):
    with pytest.raises(EcorefError, match=cause):
        train(add_features=["bad"], registry=Registry(plugin(feature_sets={"bad": feature_set})))


def test_a_clusterer_gets_the_scores_and_must_place_every_mention(train, recipe):
    def neighbours(mentions, score, threshold, *, skip: int = 0):
        events = [Event(tuple(mentions[:1]))]
        for mention in mentions[1 + skip :]:
            joins = score([(events[-1], mention)])[0] >= threshold
            events.append(Event((*(events.pop().mentions if joins else ()), mention)))
        return events

    registry = Registry(plugin(clusterers={"neighbours": neighbours}))
    fields = {"subtype": "Attack", "arguments": [("Place", "Oslo")]}
    document = marked("A man was {attacked} in Oslo. There was an {attack} in Oslo.", fields, fields)
    model = train(recipe=recipe('"left-to-right", block = true', '"neighbours"'), registry=registry)
    assert triggers_by_event(model(document)) == [["attacked", "attack"]]
    model = train(recipe=recipe('"left-to-right", block = true', '"neighbours", skip = 1'), registry=registry)
    with pytest.raises(EcorefError, match="'neighbours' did not put each mention in exactly one event"):
        model(document)


def test_a_metric_is_reported_with_ours():
    def exact(key, response):
        right = len(set(key) & set(response))
        return ecoref.Counts(ecoref.Tally(right, len(key), right, len(response)))

    key = marked("{a} {b} {c}", {"event": "v"}, {"event": "v"})
    scores = ecoref.score(key, unlinked(key), registry=Registry(plugin(metrics={"exact": exact})))
    assert scores.as_dict()["exact"] == pytest.approx({"precision": 1 / 3, "recall": 1 / 2, "f1": 0.4})
    with pytest.raises(EcorefError, match=r"the metric 'bare' .*returns an ecoref\.Counts"):
        ecoref.score(key, key, registry=Registry(plugin(metrics={"bare": lambda key, response: 0.5})))


class Capitals:
    """An annotator in plain cassis."""

    requires = (Layer.TOKENS,)
    provides = ("org.example.Capital",)

    def process(self, document):
        cas = document.cas
        capital = cas.typesystem.get_type("org.example.Capital")
        for token in cas.select(Layer.TOKENS):
            if token.get_covered_text().istitle():
                cas.add(capital(begin=token.begin, end=token.end))


class CapitalsBetween:
    requires = ("org.example.Capital",)

    def prepare(self, document):
        starts = [capital.begin for capital in document.cas.select("org.example.Capital")]
        return lambda event, mention: {
            "count": sum(event.last.end < start < mention.begin for start in starts)
        }


@pytest.fixture
def with_capitals(tmp_path):
    (tmp_path / "types.xml").write_text(TYPES)
    return Registry(
        plugin(
            annotators={"capitals": Capitals},
            feature_sets={"between": CapitalsBetween},
            type_systems={"example": tmp_path / "types.xml"},
        )
    )


def test_an_annotator_in_plain_cassis_brings_its_own_types(train, recipe, with_capitals, tmp_path, caplog):
    caplog.set_level("INFO")
    own = recipe(COREF, f'[[steps]]\nname = "capitals"\n{COREF}')
    options = {"add_features": ["between"], "registry": with_capitals}
    model = train(toy_corpus(4), recipe=own, **options)
    assert "between" not in caplog.text  # its feature fired
    ecoref.annotate(marked("A {raid} hit Oslo."), tmp_path / "out", model=model, registry=with_capitals)
    [document] = ecoref.read(tmp_path / "out")
    assert sorted(c.get_covered_text() for c in document.cas.select("org.example.Capital")) == ["A", "Oslo"]
    assert document.has(Layer.COREFERENCE)
    results = ecoref.experiment(
        toy_corpus(4), recipes=own, folds=2, repeats=1, ablation=False, jobs=1, **options
    )
    assert "+between|" in results["signature"]


def test_all_unmet_needs_are_reported_together(train, recipe, with_capitals):
    untagged = recipe('[[steps]]\nname = "tagger"', "")
    with pytest.raises(
        EcorefError, match=r"'lemmatizer' needs tags;.*'coref' needs tags, org\.example\.Capital"
    ):
        train(recipe=untagged, add_features=["between"], registry=with_capitals)
