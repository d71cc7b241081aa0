"""Attribute taggers that read the parse: scope, the verb group, and times against the document's date."""

import re
from collections.abc import Sequence
from typing import Any

from ecoref import Document, Example, Mention, Row
from ecoref_boost.cues import CUES, EMBEDDING
from ecoref_boost.features.phrases import determiner
from ecoref_boost.scope import Level, is_denied, level_of, levels
from ecoref_english import DATA_VERSION
from ecoref_english.times import date_of, days_of
from ecoref_english.tree import ROOT, Tree, located_head, per_tree, trees_of
from ecoref_paper.attributes import Attribute, AttributeTagger

Features = dict[str, Any]

# With little data, a model should lean on what a rule has found before it leans on single words. Under an L2
# prior, a larger value does that.
_STRONG = 3.0
_WEAK_MODALS = ("may", "might", "could", "would", "should", "can")
_FINITE = re.compile("VB[DZP]")


class ScopeTagger(AttributeTagger):
    """A MaxEnt model for one attribute, over the trigger's syntactic scope. Mentions that have a value keep it."""

    version = DATA_VERSION

    def __init__(self, attribute: Attribute, c: float = 0.2) -> None:
        super().__init__(attribute, c)

    def fit(self, examples: Sequence[Example]) -> None:
        trees_of([example.document for example in examples])
        super().fit(examples)

    def process_batch(self, documents: Sequence[Document]) -> list[Document]:
        trees_of(documents)
        return super().process_batch(documents)

    def features(self, mention: Mention) -> Row:
        tree, word = located_head(mention)
        negation, clause = _scope(tree, word)
        match self.attribute:
            case "polarity":
                return negation
            case "modality":
                return negation | clause
            case "tense":
                return clause | _time(mention, tree, word)
        sentence = _sentence(tree, tree.sentence_of[word])
        return {**clause, **_time(mention, tree, word), **_kinds(mention, tree, word), **sentence}


@per_tree
def _scope(tree: Tree, word: int) -> tuple[Features, Features]:
    """What the four taggers share: the features of negation, and those of the clause."""
    chain = levels(tree, word)
    reaching = _up_to_a_finite_clause(chain)
    clause = _modals(tree, word, chain, reaching) | _verb_group(tree, word, chain[0], reaching[-1])
    return _negation(tree, word, chain), clause


def _strong(*facts: str | None) -> Features:
    return dict.fromkeys(filter(None, facts), _STRONG)


def _negation(tree: Tree, word: int, chain: list[Level]) -> Features:
    own, above = chain[0], chain[1:2]
    is_undone = False
    for child in tree.dependents(word, "amod", "advmod", "compound"):
        lemma = tree.lemmas[child]
        is_undone |= EMBEDDING.get(lemma) == "prevent" or (lemma in CUES["almost"] and tree.is_verb(word))
    if (is_denied(chain) or is_undone) and not own.is_conditional:
        return {
            **_strong("denied"),
            "modal": own.modal,
            "denied under": [level.lemma for level in above if level.kind == "prevent"],
        }
    return {
        "negated": own.is_negated,
        "under": [f"{level.kind} {level.is_negated}" for level in above if level.kind or level.is_negated],
        "governor": [level.lemma for level in above],
        "further kinds": [level.kind for level in chain[2:] if level.kind],
    }


def _modals(tree: Tree, word: int, chain: list[Level], reaching: list[Level]) -> Features:
    own, *above = chain
    facts = ["infinitive"] if own.verb_group.startswith("to ") else []
    modal = ""
    for level in reaching:
        modal = modal or level.modal
        for child in tree.children[level.word]:
            if tree.lemmas[child] in CUES["hedge"]:
                facts.append("hedged")
            if tree.relations[child] == "advcl" and tree.markers[child] in CUES["conditional"]:
                facts.append("has a condition")
    if modal:
        facts += f"modal {modal}", "weak modal" * (modal in _WEAK_MODALS)
    facts += ["in a condition" for level in chain if level.is_conditional]
    row = {
        **_strong(*facts),
        "own modal": own.modal,
        "link": f"{above[0].link if above else tree.relations[word]} {tree.tags[word][:2]}",
        "question": tree.words[tree.sentence_of[word][-1]] == "?",
    }
    if not above:
        return row
    is_unreal = any(level.kind in ("desire", "believe", "fear", "prevent") for level in above)
    return {
        **row,
        **_strong(above[0].kind and f"under {above[0].kind}", "unreal" * is_unreal),
        "modals above": [level.modal for level in above if level.modal],
        "kinds above": [f"{level.kind} {level.link}" for level in above if level.kind],
        "lemmas above": [level.lemma for level in above],
    }


def _up_to_a_finite_clause(chain: list[Level]) -> list[Level]:
    """The levels that share one tense: the trigger, and those above until a clause has its own."""
    for count, level in enumerate(chain, 1):
        if level.modal or _FINITE.search(level.verb_group):
            return chain[:count]
    return chain


def _verb_group(tree: Tree, word: int, own: Level, finite: Level) -> Features:
    in_headline = tree.in_headline(word)
    main = [word, *tree.ancestors(word)][-1]
    return {
        **_strong(
            f"tag {tree.tags[word]} {in_headline}", f"tense {_tense_of(finite)} {finite is own} {in_headline}"
        ),
        "verb group": f"{own.verb_group} {in_headline}",
        "finite group": f"{finite.verb_group} {tree.tags[word][:2]}",
        "main clause": _tense_of(own if main == word else level_of(tree, main)),
        "lemma": own.lemma,
        "marker": f"{tree.markers[word]} {tree.tags[word][:2]}",
        "in quotes": f"{tree.in_quotes[word]} {tree.tags[word][:2]}",
        "before": tree.word_at(word, -1),
    }


def _tense_of(level: Level) -> str:
    group = level.verb_group
    if level.modal:
        return "future" if level.modal in ("will", "shall") else "modal"
    if "VBD" in group or group.startswith("have/"):
        return "past"
    return "present" if "VBZ" in group or "VBP" in group else "none"


def _time(mention: Mention, tree: Tree, word: int) -> Features:
    values = [argument.value for argument in mention.arguments if argument.is_time]
    spans = [days for value in values if value and (days := days_of(value))]
    today = date_of(mention.document) if spans else None
    sides = [
        "before" if last < today else "after" if first > today else "around" for first, last in spans if today
    ]
    facts = [f"time {side} the date" for side in sides] + _time_cues(tree, word)
    return {**_strong(*facts), "has a time": bool(values)}


@per_tree
def _time_cues(tree: Tree, word: int) -> list[str]:
    near = [tree.lemmas[p] for p in tree.phrase(word, 2)]
    return [kind for kind in ("later", "earlier") if not CUES[kind].isdisjoint(near)]


def _kinds(mention: Mention, tree: Tree, word: int) -> Features:
    """Signs of a statement about kinds: bare plurals, habitual adverbs, and nothing that names or dates."""
    document, subject = mention.document, tree.subject(word)

    def noun_phrase(noun: int | None) -> str | None:
        return None if noun is None else f"{determiner(tree, noun)} {tree.tags[noun]}"

    head = tree.heads[word]
    in_arguments = [
        p for argument in mention.arguments for p in document.positions(argument.begin, argument.end)[:10]
    ]
    return {
        "own phrase": noun_phrase(
            word if tree.is_noun(word) or head == ROOT or tree.relations[word] != "amod" else head
        ),
        "compound of": noun_phrase(head) if tree.relations[word] == "compound" and head != ROOT else None,
        "subject": noun_phrase(subject),
        "subject word": None if subject is None else tree.words[subject],
        "objects": [noun_phrase(child) for child in tree.dependents(word, "obj", "obl", "nmod")],
        "trigger words": [tree.words[p] for p in mention.positions],
        "dependents": [tree.words[child] for child in tree.children[word]],
        "subtype": mention.subtype,
        "roles": sorted({argument.role for argument in mention.arguments}),
        "argument tags": sorted({tree.tags[p] for p in in_arguments}),
        "place in text": str(min(10 * word // len(tree.words), 9)),
        "sentence number": str(min(mention.sentence, 4)),
    }


@per_tree
def _sentence(tree: Tree, sentence: range) -> Features:
    tags, lemmas = (set(column[sentence.start : sentence.stop]) for column in (tree.tags, tree.lemmas))
    return {
        **_strong("habitual" * bool(lemmas & CUES["habitual"])),
        **{f"sentence has {tag}": 0.5 for tag in sorted(tags)},
        **{f"sentence says {lemma}": 0.35 for lemma in sorted(lemmas)},
    }
