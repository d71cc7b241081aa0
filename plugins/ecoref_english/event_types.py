"""ACE 2005 types from a lexicon: a subtype where the trigger and its context support one, else a coarse class."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from ecoref import Document, Layer
from ecoref_english import DATA, DATA_VERSION, lexicon, syntax, wordnet
from ecoref_english.tree import ROOT, Tree, located_heads, per_tree, trees_of
from ecoref_english.wordlists import load_lists

Kind = tuple[str, str | None]  # type and subtype

_STATES = frozenset({"attribute", "emotion", "feeling", "state"})  # WordNet's categories
_CONFIDENCE = 0.5  # a lexicon gives no probability; this marks the type as predicted


class AceTypes:
    """Gives each mention that has no type an ACE type and subtype, or a coarse class."""

    version = DATA_VERSION
    requires = syntax.TAGGED_MENTIONS
    provides = (Layer.TYPES,)

    def process_batch(self, documents: Sequence[Document]) -> list[Document]:
        trees_of(documents)
        return list(map(self.process, documents))

    def process(self, document: Document) -> Document:
        kinds = [(kind_of(tree, word), _CONFIDENCE) for _, tree, word in located_heads([document])]
        return with_types(document, kinds)


def with_types(document: Document, predictions: Iterable[tuple[Kind, float]]) -> Document:
    return document.with_predictions(
        "type",
        (({"type": name or None, "subtype": subtype or None}, p) for (name, subtype), p in predictions),
    )


def kind_of(tree: Tree, word: int) -> Kind:
    return ace_kind(tree, word) or (coarse_class(tree, word), None)


def ace_kind(tree: Tree, word: int) -> Kind | None:
    listed = _listed_words()
    return _ace_kind(tree, word) if tree.lemmas[word] in listed or tree.words[word] in listed else None


@per_tree
def _ace_kind(tree: Tree, word: int) -> Kind | None:
    sure, conditional = _entries()
    for key in _keys(tree, word):
        if key in sure:
            return sure[key]
        if key in conditional:
            context = set(_context(tree, word))
            if kind := next((kind for kind, cues in conditional[key] if cues & context), None):
                return kind
    return None


def coarse_class(tree: Tree, word: int) -> str:
    lemma, pos = tree.lemmas[word], wordnet.part_of_speech(tree.tags[word])
    if listed := _coarse_words().get(lemma):
        return listed
    category = wordnet.first_category(lemma, pos)
    if category == "communication" and tree.dependents(word, "ccomp"):
        return "Reporting"
    return "State" if pos == "a" or category in _STATES else "Occurrence"


def _keys(tree: Tree, word: int) -> Iterator[str]:
    """The word's entries, the most particular first."""
    lemma, pos = tree.lemmas[word], wordnet.part_of_speech(tree.tags[word])
    phrases = [f"{lemma}_{tree.word_at(word, 1)}", f"{tree.word_at(word, -1)}_{lemma}"]
    for form in (*phrases, lemma, tree.words[word]):
        yield from (f"{form}:{pos}", form)


def _context(tree: Tree, word: int) -> Iterator[str]:
    head, subject = tree.heads[word], tree.subject(word)
    near = [*tree.children[word], *([] if head == ROOT else [head]), *([] if subject is None else [subject])]
    yield tree.markers[word]
    for other in near:
        yield from (tree.lemmas[other], tree.words[other], tree.markers[other])
        yield from (tree.lemmas[part] for part in tree.dependents(other, "compound", "amod", "nmod"))
        if tree.is_noun(other) and other != head:
            yield f"<{wordnet.first_category(tree.lemmas[other], 'n')}>"
        if tree.tags[other].startswith("NNP") and other != head:
            yield "<name>"
            if tree.markers[other] in ("to", "from", "into", "for", "in", "toward", "towards"):
                yield "<place>"


@cache
def seeds() -> dict[Kind, dict[str, Any]]:
    types = tomllib.loads((DATA / "event_types.toml").read_text(encoding="utf-8"))
    return {(name, subtype): seed for name, subtypes in types.items() for subtype, seed in subtypes.items()}


def seed_entries() -> tuple[dict[str, Kind], dict[str, list[tuple[Kind, frozenset[str]]]]]:
    """Words that are sure of their subtype, and words that need one of some cues."""
    sure = {word: kind for kind, seed in seeds().items() for word in seed.get("words", "").split()}
    conditional: dict[str, list[tuple[Kind, frozenset[str]]]] = {}
    for kind, seed in seeds().items():
        for words, cues in seed.get("if", {}).items():
            for word in words.split():
                conditional.setdefault(word, []).append((kind, frozenset(cues.split())))
    return sure, conditional


@cache
def _entries() -> tuple[dict[str, Kind], dict[str, list[tuple[Kind, frozenset[str]]]]]:
    sure, conditional = seed_entries()
    return {
        word: (name, subtype) for word, (name, subtype) in lexicon.load()["ace"].items()
    } | sure, conditional


@cache
def _listed_words() -> frozenset[str]:
    """The entries, and the words that they are made of."""
    forms = [entry.partition(":")[0] for entries in _entries() for entry in entries]
    return frozenset(word for form in forms for word in (form, *form.split("_")))


@cache
def _coarse_words() -> dict[str, str]:
    return {word: name for name, words in load_lists(DATA / "coarse_types.toml").items() for word in words}
