"""MAVEN-ERE (Wang et al., 2022): JSON Lines with a document's words, events and relations."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate

import msgspec

from ecoref import Document, EcorefError, File, Layer, Mention, Span, Token
from ecoref_formats.jsonl import JsonlReader
from ecoref_formats.tokenized import join_words

_WORDS = re.compile(r'"tokens"\s*:\s*\[\s*\[|"sentences"\s*:\s*\[\s*"')
_EVENTS = re.compile(r'"(?:events|event_mentions)"\s*:')
_TEXT = re.compile(r'"text"\s*:')  # which ecoref's own JSON Lines must have, and MAVEN-ERE has at no level
_SPLITS = {"train": "train", "valid": "dev", "dev": "dev", "test": "test"}


class _Mention(msgspec.Struct):
    sent_id: int
    offset: tuple[int, int]  # of words in the sentence, with the end excluded
    id: str | None = None
    type: str | None = None


class _Event(msgspec.Struct):
    id: str
    mention: list[_Mention]
    type: str | None = None


class _Record(msgspec.Struct):
    id: str | int
    tokens: list[list[str]]
    events: list[_Event] | None = None
    event_mentions: list[_Mention] | None = None  # the test file has these instead
    times: list[_Mention] = msgspec.field(default_factory=list, name="TIMEX")


class MavenReader(JsonlReader):
    """MAVEN-ERE. Its times and its temporal, causal and subevent relations pass on to JSON Lines."""

    mixes = False

    def accepts(self, file: File) -> bool:
        if not (file.head.startswith("{") and _WORDS.search(file.head)):
            return False
        first = next((line for line in file.lines_or_errors() if str(line).strip()), "")
        return bool(_EVENTS.search(str(first))) and not _TEXT.search(str(first))

    def pieces(self, file: File) -> Iterator[tuple[str, str, Callable[[str], Document]] | EcorefError]:
        parse = partial(_document, split=_SPLITS.get(re.split(r"[^a-z]", file.path.name.lower())[0]))
        return (
            each if isinstance(each, EcorefError) else (*each[:2], parse) for each in super().pieces(file)
        )


def _document(line: str, split: str | None) -> Document:
    try:
        raw = msgspec.json.decode(line)
        record = msgspec.convert(raw, _Record, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise EcorefError(f"it is cut off, or is not a MAVEN-ERE document: {error}") from error
    text, sentences, tokens = join_words(filter(None, record.tokens))
    starts = [0, *accumulate(map(len, record.tokens))]

    def span(mention: _Mention) -> Span:
        number, (first, stop) = mention.sent_id, mention.offset
        if not (0 <= number < len(record.tokens) and 0 <= first < stop <= len(record.tokens[number])):
            raise EcorefError(
                f"sentence {number} has no words {first} to {stop}, which {mention.id} points to"
            )
        words: tuple[Token, ...] = tokens[starts[number] + first : starts[number] + stop]
        return Span(words[0].begin, words[-1].end)

    found: list[tuple[_Mention, str | None, str | None]] = [
        (mention, event.type, event.id) for event in record.events or () for mention in event.mention
    ]
    found = found or [(mention, mention.type, None) for mention in record.event_mentions or ()]
    extra = {key: value for key, value in raw.items() if key == "title" or key.endswith("_relations")}
    if record.times:
        extra["times"] = [{"id": time.id, "type": time.type, **span(time)._asdict()} for time in record.times]
    is_annotated = record.events is not None or record.event_mentions is not None
    return Document(
        str(record.id),
        text,
        [
            Mention(*span(m), type, event=event, extra={"id": m.id} if m.id else None)
            for m, type, event in found
        ],
        tuple(sentence for sentence in sentences if text[sentence.begin : sentence.end].strip()),
        tuple(token for token in tokens if token.text.strip()),
        complete=frozenset({Layer.MENTIONS} if is_annotated else ()),
        language="en",
        split=split,
        extra=extra or None,
    )
