"""Text that nobody annotated for events, from the corpora whose licences allow it."""

import json
import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path

from ecoref import Document, Span, Token
from ecoref_english.rebuild.treebank import archive_files, read_treebank

Sentence = tuple[str, ...]

_SENTENCES_A_DOCUMENT = 7
_FEWEST_WORDS = 6
_NEWS_LIKE = ("newsgroup", "weblog")  # of the treebank's genres


def unannotated(corpora: Path, golds: Sequence[Document]) -> list[Document]:
    """Bags of sentences, each sentence once: those of `golds` that have no mention, GENEVA's and the treebank's."""
    taught = {_words(gold, gold.sentences[m.sentence]) for gold in golds for m in gold.mentions}
    news = (_words(gold, sentence) for gold in golds for sentence in gold.sentences)
    sentences = [
        sentence
        for sentence in dict.fromkeys(chain(news, _geneva(corpora), _treebank(corpora)))
        if sentence not in taught and len(sentence) >= _FEWEST_WORDS and sentence[0] != "http"
    ]
    random.Random(0).shuffle(sentences)
    starts = range(0, len(sentences), _SENTENCES_A_DOCUMENT)
    return [_joined(f"text-{start}", sentences[start : start + _SENTENCES_A_DOCUMENT]) for start in starts]


def _words(document: Document, sentence: Span) -> Sentence:
    return tuple(document.tokens[word].text for word in document.positions(*sentence))


def _geneva(corpora: Path) -> Iterator[Sentence]:
    files = archive_files(corpora / "geneva.tar.xz")
    for line in (files["data/val.json"] + files["data/test.json"]).splitlines():
        yield tuple(json.loads(line)["sentence"].replace("``", '"').replace("''", '"').split())


def _treebank(corpora: Path) -> Iterator[Sentence]:
    for name, sentences in read_treebank(corpora / "ud-ewt.tar.xz")["train"].items():
        if name.startswith(_NEWS_LIKE):
            yield from (tuple(word.text for word in sentence) for sentence in sentences)


def _joined(name: str, sentences: Sequence[Sentence]) -> Document:
    words = list(chain(*sentences))
    begins = accumulate((len(word) + 1 for word in words), initial=0)
    tokens = tuple(Token(begin, begin + len(word), word) for begin, word in zip(begins, words, strict=False))
    stops = accumulate(map(len, sentences))
    spans = (
        Span(tokens[stop - len(own)].begin, tokens[stop - 1].end)
        for stop, own in zip(stops, sentences, strict=True)
    )
    return Document(name, " ".join(words), sentences=tuple(spans), tokens=tokens)
