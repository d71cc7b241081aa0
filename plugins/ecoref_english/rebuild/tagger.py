"""Train the part-of-speech tagger and collect the lemmas that rules get wrong."""

import random
from collections import Counter, defaultdict
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from ecoref import save_data
from ecoref_english import tagger
from ecoref_english.lemmatizer import regular_lemma
from ecoref_english.rebuild.treebank import Word
from ecoref_english.wordlists import fold

_FOLDS = 4
_SCALE = 50  # weights are stored as small integers
_SMALLEST = 2  # and those below this are dropped, which keeps the file small
_LEFT_OUT_OF_HEADLINES = {"a", "an", "the", "has", "have", "is", "are", "was", "were", "."}


def train_tagger(sentences: list[list[Word]]) -> None:
    lemmas = _irregular_lemmas(sentences)
    sentences = sentences + headlines(sentences)
    row = tagger.in_a_row([[word.text for word in sentence] for sentence in sentences])
    is_word = np.array([word != tagger.EDGE for word in row])
    names, gold = np.unique([word.tag for sentence in sentences for word in sentence], return_inverse=True)

    by_word = {word: tagger.word_features(word) for word in set(row)}
    vectorizer = CountVectorizer(analyzer=list, min_df=2, dtype=np.float64)
    words = vectorizer.fit_transform(
        [
            f"{offset} {feature}"
            for offset in tagger.WORD_OFFSETS
            for feature in by_word[row[place + offset]][offset]
        ]
        for place in np.flatnonzero(is_word)
    )

    # The second stage learns from tags that the first gave to sentences that it had not seen.
    guesses = np.empty_like(gold)
    for held_out in np.array_split(np.arange(len(gold)), _FOLDS):
        others = np.setdiff1d(np.arange(len(gold)), held_out)
        guesses[held_out] = _fit(words[others], gold[others]).predict(words[held_out])
    first_tags = np.full(len(row), len(names))
    first_tags[is_word] = guesses
    columns = tagger.tag_pairs(first_tags, len(names) + 1).T[is_word]
    shape = len(gold), len(tagger.TAG_OFFSETS) * (len(names) + 1) ** 2
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    pairs = sparse.csr_matrix((np.full(columns.size, 0.5), columns.ravel(), starts), shape)

    first, second = _fit(words, gold), _fit(sparse.hstack([words, pairs], "csr"), gold)
    weights = _small(np.vstack([first.coef_, second.coef_[:, : words.shape[1]]]).T)
    kept = weights.any(axis=1)
    data = {
        "tags": names.tolist(),
        "features": "\n".join(vectorizer.get_feature_names_out()[kept]).encode(),
        "words": np.ascontiguousarray(weights[kept]),
        "pairs": np.ascontiguousarray(_small(0.5 * second.coef_[:, words.shape[1] :].T)),
        "bias": np.round(_SCALE * np.concatenate([first.intercept_, second.intercept_])).astype(np.int16),
        "lemmas": lemmas,
    }
    with tagger.MODEL.open("wb") as stream:
        save_data(data, stream)


def _fit(features: Any, tags: Any) -> Any:
    return LinearSVC(C=0.1, tol=0.01, dual=True, random_state=0).fit(features, tags)


def _small(weights: Any) -> Any:
    rounded = np.clip(np.round(_SCALE * weights), -127, 127).astype(np.int8)
    return np.where(abs(rounded) < _SMALLEST, 0, rounded).astype(np.int8)


def headlines(sentences: list[list[Word]]) -> list[list[Word]]:
    """Some short sentences again as a newspaper would head them: the treebank has few real headlines."""
    short = [s for s in sentences if 5 <= len(s) <= 20 and any(word.tag == "NNP" for word in s)]
    return [_headline(sentence) for sentence in random.Random(0).sample(short, len(short) * 2 // 3)]


def _headline(sentence: list[Word]) -> list[Word]:
    heads = {word.head for word in sentence}
    kept = [
        i for i, word in enumerate(sentence) if i in heads or word.text.lower() not in _LEFT_OUT_OF_HEADLINES
    ]
    places = {-1: -1} | {old: new for new, old in enumerate(kept)}
    return [
        word._replace(text=word.text.title() if word.text.isalpha() else word.text, head=places[word.head])
        for word in map(sentence.__getitem__, kept)
    ]


def _irregular_lemmas(sentences: list[list[Word]]) -> dict[str, str]:
    counts = defaultdict[tuple[str, str], Counter[str]](Counter)
    for word in (word for sentence in sentences for word in sentence if not word.tag.startswith("NNP")):
        counts[fold(word.text), word.tag][word.lemma] += 1
    commonest = {key: lemmas.most_common(1)[0] for key, lemmas in sorted(counts.items())}
    return {
        f"{word} {tag}": lemma
        for (word, tag), (lemma, count) in commonest.items()
        if count > 1 and lemma not in ("_", regular_lemma(word, tag))
    }
