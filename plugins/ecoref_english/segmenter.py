"""Sentences and tokens, with exact offsets. Tokens follow the English Web Treebank, which the tagger learnt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ecoref import Document, Layer, Span, Token
from ecoref_english import DATA
from ecoref_english.wordlists import load_lists

_LISTS = load_lists(DATA / "abbreviations.toml")
_PREFIXES = "anti|co|counter|de|e|ex|inter|mid|mis|multi|neo|non|over|post|pre|pro|re|semi|sub|un|vice|x"
_SPACE = r"\s\x00-\x1f\x7f\u200b-\u200f\u2028-\u202f\u2060-\u206f\ufeff"  # INCEpTION trims these too
_LETTER = r"[\w\u0300-\u036f\u00ad]"
_CLITIC = r"['’](?:s|re|ve|ll|d|m)\b"

# Each repeat that can fail later is bounded, so that the cost stays linear on any text.
_TOKEN = re.compile(
    rf"""
      (?![ ])(?:                                                # spaces, and then most words, are settled early
      [a-z]{{1,30}}(?=,?\ )(?<!\bcannot) | , | \.(?=\s)
    | (?:https?://|www\.)[^{_SPACE}<>"“”]{{0,2000}}[\w/]
    | \w[\w.+-]{{0,63}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{1,5}}
    | (?:\w{{1,63}}\.){{1,3}}(?-i:{"|".join(sorted(_LISTS["endings"]))})\b  # a host or a file
    | (?<!\w)[@\#][a-z]\w* | &amp; | yahoo! | (?<!\S)[:;]-?[()](?!\w)
    | (?:[a-z]\.){{2,8}} | [a-z](?:\.[a-z]){{1,7}}\b | ph\.d\.    # U.S., p.m.
    | (?-i:[A-HJ-Z])\.(?=\s+(?-i:[A-Z]))                        # an initial
    | (?:{"|".join(sorted(_LISTS["titles"] | _LISTS["others"]))})\.(?!\.)
    | (?:{"|".join(sorted(_LISTS["before_numbers"]))})\.(?=\s{{0,3}}\d)
    | \d+(?:[.,:/]\d+)+ | \d{{4}}-\d\d-\d\d\b | (?:\d{{3}}-){{1,2}}\d{{4}}\b
    | can(?=not\b) | [a-z]{{1,6}}(?=n['’]t\b) | n['’]t\b | (?<=[\w.]){_CLITIC}
    | (?-i:[A-Z]{{1,4}}&[A-Z]{{1,4}})\b
    | (?:(?:{_PREFIXES})-(?=\w\w))?{_LETTER}+(?:(?!{_CLITIC})['’]{_LETTER}+)*
    | [.!?]+ | -+ | `` | '' | [*=_~]+ | <+ | >+ | \$+ | \++
    | [^{_SPACE}][\ufe0f\U0001f3fb-\U0001f3ff]?
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_STOP = re.compile(r"[.!?…]+")
_CLOSERS = frozenset(["'", '"', "''", "’", "”", ")", "]", "»"])
_NO_START = frozenset(",;:)]”")
_BULLETS = frozenset("•*·▪◦")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_WRAP_WIDTHS = range(30, 133)


class Segmenter:
    """Splits sentences and tokens. Whichever of the two the input has is used as it is."""

    requires = ()
    provides = (Layer.SENTENCES, Layer.TOKENS)

    def process(self, document: Document) -> Document:
        tokens = document.tokens or tuple(tokenize(document.text, document.sentences))
        sentences = document.sentences or tuple(_sentences(document, tokens))
        return replace(document, tokens=tokens, sentences=sentences)


def tokenize(text: str, sentences: Sequence[Span] = ()) -> Iterator[Token]:
    """The tokens of all the text. None crosses the edge of a sentence."""
    edges = sorted({0, len(text), *(offset for sentence in sentences for offset in sentence)})
    for begin, end in pairwise(edges):
        for found in _TOKEN.finditer(text, begin, end):
            yield Token(found.start(), found.end(), found[0])


def _sentences(document: Document, tokens: Sequence[Token]) -> Iterator[Span]:
    if not tokens:
        return
    text = document.text
    breaks = _meant_line_breaks(text)
    inside_trigger = {offset for m in document.mentions for offset in range(m.begin + 1, m.end)}
    first, stop = 0, None  # the places of the sentence's first token, and of a stop that may end it
    for place, (token, following) in enumerate(pairwise(tokens)):
        if stop is None or token.text not in _CLOSERS:
            stop = place if token.text.endswith((".", "!", "?", "…")) else None
        if following.begin in breaks:
            ends = not _is_title(token.text) or len(_LINE_BREAK.findall(text, token.end, following.begin)) > 1
        else:
            ends = stop is not None and _ends_sentence(tokens, first, stop, place + 1)
        if ends and following.begin not in inside_trigger:
            yield Span(tokens[first].begin, token.end)
            first, stop = place + 1, None
    yield Span(tokens[first].begin, tokens[-1].end)


def _is_title(word: str) -> bool:
    return word.endswith(".") and word[:-1].lower() in _LISTS["titles"]


def _ends_sentence(tokens: Sequence[Token], first: int, stop: int, after: int) -> bool:
    """Whether the sentence from `first` ends with the token at `stop` and any closing marks before `after`."""
    mark, word, following = tokens[stop].text, tokens[max(stop - 1, first)].text, tokens[after].text
    is_typical_start = following.istitle() and following.lower() in _LISTS["first_words"]
    is_spaced = tokens[after].begin > tokens[after - 1].end
    if not _STOP.fullmatch(mark):  # an abbreviation
        return is_spaced and is_typical_start and not _is_title(mark)
    if not is_spaced:  # as in text scraped from a page: "It ended.Rescuers came"
        is_plain = len(word) > 2 and word.islower() and following.istitle()
        return mark == "." and (is_typical_start or is_plain or following == "“")
    if following in _NO_START or _STOP.fullmatch(following):
        return False
    if mark == ".":
        is_list_number = stop == first + 1 and word.isdecimal() and len(word) < 3
        is_unknown_abbreviation = word.istitle() and len(word) < 6 and following.islower()
        return not (is_list_number or is_unknown_abbreviation)
    if after > stop + 1:  # "Why?" Lee asked.
        is_reported = any(token.text in _LISTS["speech_verbs"] for token in tokens[after : after + 3])
        return not (following[:1].islower() or is_reported)
    return mark[-1] in "?!" or not following[:1].islower()


def _meant_line_breaks(text: str) -> set[int]:
    """The offsets of the first word of each line that begins because its writer wanted it to.

    In hard-wrapped text, a line breaks because the next word did not fit, and that ends nothing. If the word
    would have fitted, as after a headline, the break was meant.
    """
    ends = [*_LINE_BREAK.finditer(text)]
    starts = [0, *(found.end() for found in ends)]
    lines = [text[a:b].rstrip() for a, b in zip(starts, [*(f.start() for f in ends), len(text)], strict=True)]
    runs_on = [len(line) for line, below in pairwise(lines) if line and below.lstrip()[:1].islower()]
    width = max(runs_on, default=0)
    meant = set()
    for line, below, start in zip(lines, lines[1:], starts[1:], strict=False):
        if first := _TOKEN.search(below):
            would_fit = len(line) + 1 + len(below.split(None, 1)[0]) <= 0.9 * width
            is_wrapped = width in _WRAP_WIDTHS and not would_fit
            continues = first[0][0].islower() or line.endswith(
                (",", " the", " of", " and", " a", " in", " to")
            )
            if not line or first[0] in _BULLETS or not (is_wrapped or continues):
                meant.add(start + first.start())
    return meant
