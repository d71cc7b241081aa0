"""Another tool's DKPro annotations serve in place of ours, and stay as they were."""

import re

import cassis
import pytest

import ecoref
from ecoref import EcorefError, Layer

DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"
TYPES = cassis.load_dkpro_core_typesystem()
TEXT = "Rebels attacked the depot on Monday . Troops arrested them after the attack ."
PENN = "NNS VBD DT NN IN NNP . NNS VBD PRP IN DT NN ."


@pytest.fixture(scope="module")
def pipeline():
    return ecoref.load()


class Upstream:
    def __init__(self, text=TEXT, tags=""):
        self.cas = cassis.Cas(TYPES, sofa_string=text)
        for word, tag in zip(re.finditer(r"\S+", text), tags.split(), strict=False):
            pos = self.add("lexmorph.type.pos.POS", begin=word.start(), end=word.end(), PosValue=tag)
            self.add("segmentation.type.Token", begin=word.start(), end=word.end(), pos=pos)

    def add(self, name, words=None, **features):
        if words:
            found = re.search(rf"\b{words}\b", self.cas.sofa_string)
            features |= {"begin": found.start(), "end": found.end()}
        self.cas.add(structure := TYPES.get_type(f"{DKPRO}.{name}")(**features))
        return structure

    def chain(self, *phrases):
        link = None
        for phrase in reversed(phrases):
            link = self.add("coref.type.CoreferenceLink", phrase, next=link)
        self.add("coref.type.CoreferenceChain", first=link)

    def predicate(self, word, roles):
        link = TYPES.get_type(f"{DKPRO}.semantics.type.SemArgLink")
        links = [
            link(role=role, target=self.add("semantics.type.SemArg", words)) for role, words in roles.items()
        ]
        self.add("semantics.type.SemPred", word, arguments=TYPES.get_type("uima.cas.FSArray")(elements=links))


def arguments(document, trigger):
    mention = next(m for m in document.mentions if m.trigger == trigger)
    return {document.text[a.begin : a.end]: a for a in mention.arguments}


def tags_in_cas(document):
    return " ".join(token.pos.PosValue for token in ecoref.structures.select(document.cas, Layer.TOKENS))


@pytest.mark.parametrize(
    "tags",
    [
        PENN,
        PENN.lower(),
        "NNS VVD DT NN IN NP SENT NNS VVD PP IN DT NN SENT",
        "NOUN VERB DET NOUN ADP PROPN PUNCT NOUN VERB PRON ADP DET NOUN PUNCT",
    ],
)
def test_known_tagsets_are_mapped_for_our_steps_and_kept_for_others(pipeline, tags):
    document = pipeline(Upstream(tags=tags).cas)
    assert " ".join(token.tag for token in document.tokens) == PENN
    assert tags_in_cas(document) == tags


def test_a_universal_tag_overrules_our_tagger(pipeline):
    document = pipeline(Upstream("They saw the attacks", "PRON NOUN DET VERB").cas)
    assert [token.tag for token in document.tokens] == ["PRP", "NN", "DT", "VBZ"]


@pytest.mark.parametrize("tags", ["NN2 VVD AT0 NN1", "NNS VBD AT NN", "NOUN VVD DET NP"])
def test_other_tagsets_are_refused(pipeline, tags):
    with pytest.raises(EcorefError, match="not Penn, TreeTagger or universal tags"):
        pipeline(Upstream("Rebels attacked the depot", tags).cas)


def test_unmapped_tags_do_not_reach_a_later_stage():
    with pytest.raises(EcorefError, match="needs tags"):
        ecoref.load(steps="lemmas")(Upstream("Rebels attacked", "NOUN VERB").cas)


def test_semantic_roles_become_the_arguments(pipeline):
    upstream = Upstream()
    upstream.predicate(
        "attacked", {"A0": "the depot", "ARG1-PPT": "Rebels", "AM-MNR": "on", "Weapon": "Monday"}
    )
    document = pipeline(upstream.cas)
    roles = {words: argument.role for words, argument in arguments(document, "attacked").items()}
    assert roles == {"the depot": "Agent", "Rebels": "Patient", "Monday": "Weapon"}
    assert arguments(document, "arrested")["Troops"].role == "Agent"  # ours, where theirs are silent


@pytest.mark.parametrize("antecedent", ["Rebels", "the depot"])
def test_entity_chains_give_the_entities(pipeline, antecedent):
    upstream = Upstream()
    upstream.chain(antecedent, "them")
    document = pipeline(upstream.cas)
    them = arguments(document, "arrested")["them"].entity
    assert [words for words, a in arguments(document, "attacked").items() if a.entity == them] == [antecedent]


@pytest.mark.parametrize(("person", "other"), [("Kessel", "Tarvo"), ("Tarvo", "Kessel")])
def test_named_entities_tell_whom_a_pronoun_can_mean(pipeline, person, other):
    upstream = Upstream("Kessel sued Tarvo. Police arrested him.")
    upstream.add("ner.type.Person", person)
    upstream.add("ner.type.NamedEntity", other, value="ORG")
    document = pipeline(upstream.cas)
    assert arguments(document, "arrested")["him"].entity == arguments(document, "sued")[person].entity


def test_an_entity_chain_that_touches_a_trigger_is_not_taken_for_the_events(pipeline):
    upstream = Upstream()
    upstream.chain("Rebels", "them")
    upstream.chain("the depot", "attack")
    staged = pipeline(ecoref.load(steps="tokens,tags,lemmas,mentions")(upstream.cas).cas)
    assert ["attacked", "attack"] in [[m.trigger for m in event.mentions] for event in staged.events]
