"""Attribute taggers that read the parse: scope, the verb group, and times against the document's date."""

from collections.abc import Callable
from typing import Any

from ecoref import Mention, Row
from ecoref_boost.cues import CUES, EMBEDDING
from ecoref_boost.features.phrases import determiner
from ecoref_boost.scope import Level, is_denied, levels
from ecoref_english.times import date_of, days_of
from ecoref_english.tree import ROOT, Tree, located_head
from ecoref_paper.attributes import Attribute, AttributeTagger

Features = dict[str, Any]

# With little data, a model should lean on what a rule has found before it leans on single words. Under an L2
# prior, a larger value does that.
_STRONG = 3.0


class ScopeTagger(AttributeTagger):
    """A MaxEnt model for one attribute, over the trigger's syntactic scope. Mentions that have a value keep it."""

    def __init__(self, attribute: Attribute, c: float = 0.2) -> None:
        super().__init__(attribute, c)

    def features(self, mention: Mention) -> Row:
        tree, word = located_head(mention)
        chain = levels(tree, word)
        row: Features = {}
        for group in _GROUPS[self.attribute]:
            row |= group(mention, tree, chain)
        return row


def _strong(*facts: str | None) -> Features:
    return {fact: _STRONG for fact in facts if fact}


def _negation(mention: Mention, tree: Tree, chain: list[Level]) -> Features:
    own, above = chain[0], chain[1:2]
    modifiers = [tree.lemmas[child] for child in tree.dependents(own.word, "amod", "advmod", "compound")]
    is_undone = any(
        EMBEDDING.get(word) == "prevent" or (word in CUES["almost"] and tree.is_verb(own.word))
        for word in modifiers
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


def _modals(mention: Mention, tree: Tree, chain: list[Level]) -> Features:
    own, word = chain[0], chain[0].word
    reaching = _up_to_a_finite_clause(chain)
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
    finite = (
        i
        for i, level in enumerate(chain)
        if level.modal or any(tag in level.verb_group for tag in ("VBD", "VBZ", "VBP"))
    )
    return chain[: next(finite, len(chain)) + 1]


def _verb_group(mention: Mention, tree: Tree, chain: list[Level]) -> Features:
    own, word = chain[0], chain[0].word
    finite = _up_to_a_finite_clause(chain)[-1]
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


def _time(mention: Mention, tree: Tree, chain: list[Level]) -> Features:
    today = date_of(mention.document) if any(argument.value for argument in mention.arguments) else None
    spans = [
        days for argument in mention.arguments if argument.is_time and (days := days_of(argument.value or ""))
    ]
    against = [
        "before" if last < today else "after" if first > today else "around" for first, last in spans if today
    ]
    near = {tree.lemmas[p] for p in tree.phrase(chain[0].word, 2)}
    return {
        **_strong(
            *(f"time {side} the date" for side in against),
            *(kind * bool(near & CUES[kind]) for kind in ("later", "earlier")),
        ),
        "has a time": any(argument.is_time for argument in mention.arguments),
    }


def _kinds(mention: Mention, tree: Tree, chain: list[Level]) -> Features:
    """Signs of a statement about kinds: bare plurals, habitual adverbs, and nothing that names or dates."""
    word, document = chain[0].word, mention.document
    subject, sentence = tree.subject(word), tree.sentence_of[word]

    def noun_phrase(noun: int | None) -> str | None:
        return None if noun is None else f"{determiner(tree, noun)} {tree.tags[noun]}"

    head = tree.heads[word]
    in_arguments = [
        p for argument in mention.arguments for p in document.positions(argument.begin, argument.end)[:10]
    ]
    return {
        **_strong("habitual" * any(tree.lemmas[p] in CUES["habitual"] for p in sentence)),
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
        **{f"sentence has {tag}": 0.5 for tag in sorted({tree.tags[p] for p in sentence})},
        **{f"sentence says {lemma}": 0.35 for lemma in sorted({tree.lemmas[p] for p in sentence})},
    }


_GROUPS: dict[str, tuple[Callable[[Mention, Tree, list[Level]], Features], ...]] = {
    "polarity": (_negation,),
    "modality": (_negation, _modals, _verb_group),
    "genericity": (_modals, _verb_group, _time, _kinds),
    "tense": (_modals, _verb_group, _time),
}
