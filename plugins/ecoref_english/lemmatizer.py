"""Lemmas from a word's tag, WordNet's morphology, and the treebank's exceptions to those."""

from dataclasses import replace
from functools import lru_cache

from ecoref import Document, Layer
from ecoref_english import DATA_VERSION, syntax, wordnet
from ecoref_english.tagger import tagger_data
from ecoref_english.wordlists import WORD_TYPES, fold

_INFLECTED = frozenset({"NNS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS"})


class Lemmatizer:
    """Adds a lemma to each token that has none."""

    version = DATA_VERSION
    requires = (Layer.TOKENS, Layer.TAGS)
    provides = (Layer.LEMMAS,)

    def process(self, document: Document) -> Document:
        lemmas = [given or lemma(text, tag) for _, _, text, tag, given in document.tokens]
        return replace(document, tokens=syntax.with_field(document.tokens, "lemma", lemmas))


@lru_cache(WORD_TYPES)
def lemma(word: str, tag: str) -> str:
    return str(tagger_data()["lemmas"].get(f"{fold(word)} {tag}") or regular_lemma(word, tag))


def regular_lemma(word: str, tag: str) -> str:
    if tag.startswith("NNP"):
        return word
    folded, pos = fold(word), wordnet.part_of_speech(tag)
    if tag not in _INFLECTED:
        return folded
    if forms := wordnet.base_forms(folded, pos):
        return max(forms, key=lambda form: wordnet.frequency(form, pos) or 0)
    if wordnet.frequency(folded, pos) is not None:
        return folded
    ending = {"NNS": "s", "VBZ": "s", "VBD": "ed", "VBN": "ed", "VBG": "ing"}.get(tag, "")
    return folded.removesuffix(ending) or folded
