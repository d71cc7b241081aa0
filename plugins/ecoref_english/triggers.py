"""Finding triggers: one model picks their heads, and another grows each to its span."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ecoref import Document, Example, Layer, MaxEnt, Mention, NothingToLearn, Row
from ecoref_english import lexicon, syntax, wordnet
from ecoref_english.event_types import ace_kind
from ecoref_english.tree import ROOT, Tree, tree_of

_NEVER_HEADS = frozenset(
    {",", ".", ":", "``", "''", "-LRB-", "-RRB-", "CC", "DT", "IN", "TO", "POS", "HYPH", "MD", "PRP$", "$"}
)
_EVENT_CATEGORIES = frozenset({"noun.act", "noun.event", "noun.process", "noun.phenomenon", "noun.state"})
_LONGEST_GROWTH = 5  # words on each side of the head


class TriggerTagger:
    """Finds event mentions. A word heads a trigger if its probability reaches `threshold`."""

    requires = (Layer.SENTENCES, Layer.TOKENS, Layer.TAGS, Layer.LEMMAS)
    provides = (Layer.MENTIONS,)

    def __init__(self, threshold: float = 0.48, c: float = 0.3) -> None:
        self.threshold, self.heads, self.growth = threshold, MaxEnt(c), MaxEnt(1.0)

    def fit(self, examples: Sequence[Example]) -> None:
        head_rows, is_head, growth_rows, grows = [], [], [], []
        for example in examples:
            gold = replace(example.document, mentions=example.gold.mentions)
            tree = tree_of(gold)
            spans = {
                head: m.positions for m in gold.mentions if (head := syntax.head_position(m)) is not None
            }
            inside = {word for span in spans.values() for word in span}
            # Where only triggers are marked as annotated, nothing shows what is not one.
            words = [word for word in _possible_heads(tree) if gold.is_annotated(tree.tokens[word].begin)]
            if not inside.issuperset(words):
                head_rows += [head_features(tree, word) for word in words]
                is_head += [word in spans for word in words]
                for head, span in spans.items():
                    for side in (-1, 1):
                        for word, row in _growth_steps(tree, head, side):
                            growth_rows.append(row)
                            grows.append(word in span)
                            if word not in span:
                                break
        if len(set(is_head)) < 2:
            raise NothingToLearn("learning triggers needs annotated text with both triggers and other words")
        self.heads.fit(head_rows, is_head)
        self.growth.fit([*growth_rows, {}], [*grows, False])

    def process(self, document: Document) -> Document:
        tree = tree_of(document)
        words = _possible_heads(tree)
        probabilities = self.heads.probabilities([head_features(tree, word) for word in words])[:, 1].tolist()
        heads = [
            word
            for p, word in sorted(zip(probabilities, words, strict=True), reverse=True)
            if p >= self.threshold
        ]
        lefts, rights = (self._grow(tree, heads, side) for side in (-1, 1))
        likelihood = dict(zip(words, probabilities, strict=True))
        taken: set[int] = set()
        mentions = []
        for head in heads:  # the likeliest first
            span = _without_loose_ends(tree, range(lefts[head], rights[head] + 1))
            span = span if taken.isdisjoint(span) else range(head, head + 1)
            if head not in taken:
                taken.update(span)
                confidence = {"trigger": round(likelihood[head], 4)}
                mentions.append(
                    Mention(tree.tokens[span[0]].begin, tree.tokens[span[-1]].end, confidence=confidence)
                )
        return replace(document, mentions=mentions)

    def _grow(self, tree: Tree, heads: list[int], side: int) -> dict[int, int]:
        """Each head's last word on one side. All heads take each step together."""
        edges = {head: head for head in heads}
        growing = {head: _growth_steps(tree, head, side) for head in heads}
        while steps := {head: step for head, ahead in growing.items() if (step := next(ahead, None))}:
            verdicts = self.growth.predict([row for _, row in steps.values()])
            growing = {head: growing[head] for head, (grows, _) in zip(steps, verdicts, strict=True) if grows}
            edges |= {head: steps[head][0] for head in growing}
        return edges

    def get_state(self) -> dict[str, Any]:
        return {"heads": self.heads.get_state(), "growth": self.growth.get_state()}

    def set_state(self, state: dict[str, Any]) -> None:
        self.heads.set_state(state["heads"])
        self.growth.set_state(state["growth"])


def _without_loose_ends(tree: Tree, span: range) -> range:
    words = [word for word in span if any(map(str.isalnum, tree.words[word]))] or span
    return range(words[0], words[-1] + 1)


def _possible_heads(tree: Tree) -> list[int]:
    return [word for word, tag in enumerate(tree.tags) if tag not in _NEVER_HEADS]


def head_features(tree: Tree, word: int) -> Row:
    lemma, tag, relation, head = tree.lemmas[word], tree.tags[word], tree.relations[word], tree.heads[word]
    governor = "" if head == ROOT else tree.lemmas[head]
    known = _word_features(tree.words[word], lemma, tag)
    above = known if head == ROOT else _word_features(tree.words[head], governor, tree.tags[head])
    nature = f"{tag[:2]} {known['eventness']}"
    return {
        **known,
        "relation": f"{tag} {relation}",
        "nature+relation": f"{nature} {relation}",
        "lemma+relation": f"{lemma} {relation}",
        "governor": f"{tag[:2]} {relation} {governor}",
        "governor category": f"{tag[:2]} {relation} {above['category']}",
        "marker": f"{tag[:2]} {tree.markers[word]}",
        "dependents": [
            f"{tag[:2]} {tree.relations[child]} {tree.markers[child]}" for child in tree.children[word]
        ],
        "before": f"{tag[:2]} {tree.word_at(word, -1)}",
        "after": f"{tag[:2]} {tree.word_at(word, 1)}",
        "lemma+after": f"{lemma} {tree.word_at(word, 1)}",
        "tag before": f"{tree.tag_at(word, -1)} {tag}",
        "tag after": f"{tag} {tree.tag_at(word, 1)}",
        "nature+tag after": f"{nature} {tree.tag_at(word, 1)[:2]}",
        "in phrase": f"{tag[:2]} {_is_phrase(tree, word - 1)} {_is_phrase(tree, word)}",
        "ace": ace_kind(tree, word) is not None,
    }


@lru_cache(maxsize=20_000)
def _word_features(word: str, lemma: str, tag: str) -> dict[str, Any]:
    """Most triggers in a new text are words that training never showed as one, so what lexicons know matters."""
    pos = wordnet.part_of_speech(tag)
    if tag.startswith("NNP") and (bases := wordnet.base_forms(word, "n")):
        lemma = bases[0]
    senses = wordnet.senses(lemma, pos)
    categories = [wordnet.category(sense) for sense in senses]
    as_event = [category in _EVENT_CATEGORIES for category in categories]
    as_predicate, uses = lexicon.load()["predicates"].get(f"{lemma}:{pos}", (0, 0))
    as_verb = max(
        (wordnet.frequency(form, "v") or 0 for form in (word, *wordnet.base_forms(word, "v"))), default=0
    )
    is_verb_form = wordnet.frequency(word, "v") is not None or bool(wordnet.base_forms(word, "v"))
    eventness = (
        "first" if as_event[:1] == [True] else "some" if any(as_event) else "none" if senses else "unknown"
    )
    is_derived = any(
        wordnet.category(sense).startswith("verb") for sense in wordnet.derived_senses(lemma, pos)
    )
    return {
        "lemma": lemma,
        "lemma+tag": f"{lemma} {tag[:2]}",
        "suffix": f"{tag[:2]} {word[-3:]}",
        "eventness": eventness,
        "category": categories[0] if categories else tag,
        "categories": sorted(set(categories)),
        "hypernyms": [str(above) for sense in senses[:1] for above in wordnet.ancestors(sense)],
        "derived": f"{tag[:3]} {eventness} {is_derived}",
        "verb form": f"{tag} {is_verb_form} {min(as_verb.bit_length() // 2, 3)}",
        "predicate": f"{tag[:3]} {round(4 * as_predicate / uses) if uses else None}",
    }


def _is_phrase(tree: Tree, first: int) -> bool:
    """Whether this word and the next are one entry of WordNet's or PropBank's."""
    if not 0 <= first < len(tree.words) - 1:
        return False
    if tree.is_verb(first):
        return _is_entry(f"{tree.lemmas[first]}_{tree.words[first + 1]}", "v")
    return tree.is_noun(first + 1) and _is_entry(f"{tree.words[first]}_{tree.lemmas[first + 1]}", "n")


@lru_cache(maxsize=20_000)
def _is_entry(phrase: str, pos: str) -> bool:
    return wordnet.frequency(phrase, pos) is not None or phrase in lexicon.load()["phrases"]


def _growth_steps(tree: Tree, head: int, side: int) -> Iterator[tuple[int, Row]]:
    """The words on one side of a head, from the nearest, each with the features of taking it in."""
    for distance in range(1, _LONGEST_GROWTH + 1):
        if (word := head + side * distance) not in tree.sentence_of[head]:
            return
        step = f"{side * min(distance, 3)} {tree.tags[head][:2]}"
        link = (
            tree.relations[word]
            if tree.heads[word] == head
            else "above"
            if tree.heads[head] == word
            else "none"
        )
        yield (
            word,
            {
                "tag": f"{step} {tree.tags[word]}",
                "word": f"{step} {tree.words[word]}",
                "link": f"{step} {link} {tree.tags[word][:2]}",
                "pair": f"{side} {tree.lemmas[head]} {tree.words[word]}",
                "head": f"{side} {tree.lemmas[head]} {tree.tags[word][:2]}",
                "inner": f"{step} {tree.tags[word - side]} {tree.tags[word]}",
                "outer": f"{step} {tree.tags[word]} {tree.tag_at(word, side)}",
                "phrase": f"{step} {_is_phrase(tree, min(word, word - side))} {tree.tags[word][:2]}",
            },
        )
