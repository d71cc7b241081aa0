"""Attribute taggers that read the parse: scope, the verb group, and times against the document's date."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from ecoref import Document, Example, Mention, Row
from ecoref_boost.cues import CUES, EMBEDDING
from ecoref_boost.features.phrases import determiner
from ecoref_boost.scope import Level, is_denied, levels
from ecoref_english import DATA_VERSION
from ecoref_english.times import date_of, days_of
from ecoref_english.tree import ROOT, Tree, located_head, per_tree, trees_of
from ecoref_paper.attributes import Attribute, AttributeTagger

Features = dict[str, Any]

# With little data, a model should lean on what a rule has found before it leans on single words. Under an L2
# prior, a larger value does that.
_STRONG = 3.0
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
        of_the_word, of_the_mention = _GROUPS[self.attribute]
        row: Features = {}
        for shared in of_the_word:
            row |= shared(tree, word)
        for own in of_the_mention:
            row |= own(mention, tree, word)
        return row


def _strong(*facts: str | None) -> Features:
    return dict.fromkeys(filter(None, facts), _STRONG)


@per_tree
def _negation(tree: Tree, word: int) -> Features:
    chain = levels(tree, word)
    own, above = chain[0], chain[1:2]
    modifiers = [tree.lemmas[child] for child in tree.dependents(word, "amod", "advmod", "compound")]
    is_undone = any(
        EMBEDDING.get(lemma) == "prevent" or (lemma in CUES["almost"] and tree.is_verb(word))
        for lemma in modifiers
    )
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


@per_tree
def _modals(tree: Tree, word: int) -> Features:
    chain = levels(tree, word)
    own, reaching = chain[0], _up_to_a_finite_clause(chain)
    words = {tree.lemmas[child] for level in reaching for child in tree.children[level.word]}
    modal = next((level.modal for level in reaching if level.modal), "")
    governor = chain[1] if len(chain) > 1 else None
    clauses = [child for level in reaching for child in tree.dependents(level.word, "advcl")]
    return {
        **_strong(
            "hedged" * bool(words & CUES["hedge"]),
            "in a condition" * any(level.is_conditional for level in chain),
            "has a condition" * any(tree.markers[clause] in CUES["conditional"] for clause in clauses),
            modal and f"modal {modal}",
            "weak modal" * (modal in ("may", "might", "could", "would", "should", "can")),
            governor and governor.kind and f"under {governor.kind}",
            "unreal" * any(level.kind in ("desire", "believe", "fear", "prevent") for level in chain[1:]),
            "infinitive" * own.verb_group.startswith("to "),
        ),
        "own modal": own.modal,
        "modals above": [level.modal for level in chain[1:] if level.modal],
        "kinds above": [f"{level.kind} {level.link}" for level in chain[1:] if level.kind],
        "lemmas above": [level.lemma for level in chain[1:]],
        "link": f"{governor.link if governor else tree.relations[word]} {tree.tags[word][:2]}",
        "question": tree.words[tree.sentence_of[word][-1]] == "?",
    }


def _up_to_a_finite_clause(chain: list[Level]) -> list[Level]:
    """The levels that share one tense: the trigger, and those above until a clause has its own."""
    for count, level in enumerate(chain, 1):
        if level.modal or _FINITE.search(level.verb_group):
            return chain[:count]
    return chain


@per_tree
def _verb_group(tree: Tree, word: int) -> Features:
    chain = levels(tree, word)
    own, finite = chain[0], _up_to_a_finite_clause(chain)[-1]
    in_headline = tree.in_headline(word)
    main = [word, *tree.ancestors(word)][-1]
    return {
        **_strong(
            f"tag {tree.tags[word]} {in_headline}", f"tense {_tense_of(finite)} {finite is own} {in_headline}"
        ),
        "verb group": f"{own.verb_group} {in_headline}",
        "finite group": f"{finite.verb_group} {tree.tags[word][:2]}",
        "main clause": _tense_of(levels(tree, main)[0]),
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
    return {
        **_strong(*[f"time {side} the date" for side in sides]),
        **_time_cues(tree, word),
        "has a time": bool(values),
    }


@per_tree
def _time_cues(tree: Tree, word: int) -> Features:
    near = [tree.lemmas[p] for p in tree.phrase(word, 2)]
    return _strong(*[kind for kind in ("later", "earlier") if not CUES[kind].isdisjoint(near)])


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
        **_sentence(tree, tree.sentence_of[word]),
    }


@per_tree
def _sentence(tree: Tree, sentence: range) -> Features:
    tags, lemmas = (set(column[sentence.start : sentence.stop]) for column in (tree.tags, tree.lemmas))
    return {
        **_strong("habitual" * bool(lemmas & CUES["habitual"])),
        **{f"sentence has {tag}": 0.5 for tag in sorted(tags)},
        **{f"sentence says {lemma}": 0.35 for lemma in sorted(lemmas)},
    }


# What the tree says of a trigger's head, which the four taggers share, and what depends on the mention too.
_GROUPS: dict[
    str, tuple[list[Callable[[Tree, int], Features]], list[Callable[[Mention, Tree, int], Features]]]
] = {
    "polarity": ([_negation], []),
    "modality": ([_negation, _modals, _verb_group], []),
    "genericity": ([_modals, _verb_group], [_time, _kinds]),
    "tense": ([_modals, _verb_group], [_time]),
}
