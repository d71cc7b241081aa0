"""JSON Lines: one document a line. Keys that the format does not have pass through unchanged."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Annotated, Any, Literal

import msgspec

from ecoref import ATTRIBUTES, Argument, Document, EcorefError, File, Layer, Mention, Output, Span, Token, log
from ecoref_formats.losses import CONFIDENCES, EVENTS, FIELDS, GRAMMAR, RECORD, Losses


class _Argument(msgspec.Struct):
    begin: int
    end: int
    role: str | None = None
    entity: str | int | None = None
    value: str | int | float | None = None


class _Predicted(msgspec.Struct):
    """The probability of each value that was predicted, and not given."""

    predicted: dict[str, Annotated[float, msgspec.Meta(ge=0, le=1)]] = {}


class _Stage(msgspec.Struct, omit_defaults=True):
    """What a model's later steps need of its earlier ones."""

    tokens: list[tuple[int, int, str, str]] = []  # with their tags and lemmas
    complete: list[Layer] = []  # layers that are done, though nothing was found
    language: str | None = None


class _Mention(msgspec.Struct):
    begin: int
    end: int
    type: str | None = None
    subtype: str | None = None
    polarity: str | None = None
    modality: str | None = None
    genericity: str | None = None
    tense: str | None = None
    arguments: list[_Argument] | None = None
    event: str | int | None = None
    ecoref: _Predicted | None = None


class _Document(msgspec.Struct):
    id: str | int
    text: str
    date: str | None = None
    group: str | int | None = None
    sentences: list[Span] | None = None
    annotated: list[Span] | None = None
    mentions: list[_Mention] | None = None
    ecoref: _Stage | None = None


_KEYS: dict[type, frozenset[str]] = {
    shape: frozenset(shape.__struct_fields__) for shape in (_Argument, _Mention, _Document)
}
_LOCAL_DATE = re.compile(r"\d+[./]\d+[./]\d|\d\d?-\d+-\d")
_OURS = "ecoref"
_PREDICTABLE = ("type", *ATTRIBUTES)
_START = re.compile(r"(\[\s*)?\{")
_ONE_VALUE = re.compile(r"\[\s*\{|\{ *[\r\n]")


class JsonlReader:
    """ecoref's JSON Lines."""

    mixes = True

    def accepts(self, file: File) -> bool:
        if file.path.suffix.lower() in (".jsonl", ".ndjson"):
            return bool(file.head)
        return bool(_START.match(file.head)) and ('"text"' in file.head or '"id"' in file.head)

    def pieces(self, file: File) -> Iterator[tuple[str, str, Callable[[str], Document]] | EcorefError]:
        if _ONE_VALUE.match(file.head):
            raise EcorefError("it is a JSON array or indented JSON; JSON Lines has one whole document a line")
        for number, line in enumerate(file.lines_or_errors(), 1):
            if isinstance(line, EcorefError):
                yield EcorefError(f"line {number}: {line}")
            elif line.strip():
                yield f"line {number}", line, _parse


def _parse(line: str) -> Document:
    try:
        return _document(msgspec.json.decode(line))
    except msgspec.ValidationError as error:
        raise EcorefError(str(error)) from error
    except (msgspec.DecodeError, RecursionError) as error:
        raise EcorefError(f"it is cut off, or is not one JSON object: {error}") from error


def _document(raw: Any) -> Document:
    record = msgspec.convert(raw, _Document, strict=False)  # pandas writes the offset 7 as 7.0
    mentions = record.mentions or []
    sentences = tuple(sorted(record.sentences or ()))
    for one, other in pairwise(sentences):
        if other.begin < one.end:
            raise EcorefError(f"the sentences at {one.begin}-{one.end} and {other.begin}-{other.end} overlap")
    if _LOCAL_DATE.match(record.date or ""):  # 01/02/2024 is two different days
        log.warning(
            "%s: the date '%s' is kept, but not understood. Write it as YYYY-MM-DD", record.id, record.date
        )
    stage = record.ecoref or _Stage()
    done = {
        Layer.MENTIONS: record.mentions is not None,
        Layer.ARGUMENTS: any(m.arguments is not None for m in mentions),
    }
    return Document(
        str(record.id),
        record.text,
        list(map(_mention, mentions, raw.get("mentions") or ())),
        sentences=sentences,
        tokens=_tokens(stage, record.text),
        annotated=None if record.annotated is None else tuple(sorted(record.annotated)),
        complete=frozenset([*stage.complete, *(layer for layer, is_done in done.items() if is_done)]),
        date=record.date,
        group=_name(record.group),
        language=stage.language,
        # The key stays, without its value, to say that the document is between two stages.
        extra={**(_extra(raw, _Document) or {}), _OURS: None} if record.ecoref else _extra(raw, _Document),
    )


def _tokens(stage: _Stage, text: str) -> tuple[Token, ...]:
    reached = 0
    for begin, end, _, _ in stage.tokens:
        if not reached <= begin <= end <= len(text):
            raise EcorefError(f"the token at {begin}-{end} is out of order, or lies outside the text")
        reached = begin
    return tuple(Token(begin, end, text[begin:end], tag, lemma) for begin, end, tag, lemma in stage.tokens)


def _mention(record: _Mention, raw: dict[str, Any]) -> Mention:
    if record.begin == record.end:
        raise EcorefError(
            f"the mention at {record.begin}-{record.end} is empty; `end` is the offset after it"
        )
    return Mention(
        record.begin,
        record.end,
        record.type or None,
        record.subtype or None,
        record.polarity,
        record.modality,
        record.genericity,
        record.tense,
        tuple(map(_argument, record.arguments, raw["arguments"])) if record.arguments else (),
        _name(record.event),
        confidence=record.ecoref.predicted if record.ecoref else None,
        extra=_extra(raw, _Mention),
    )


def _argument(record: _Argument, raw: dict[str, Any]) -> Argument:
    entity, value = _name(record.entity), _name(record.value)
    return Argument(record.role or "", record.begin, record.end, entity, value, _extra(raw, _Argument))


def _name(value: object) -> str | None:
    return None if value is None else str(value) or None


def _extra(raw: dict[str, Any], shape: type[msgspec.Struct]) -> dict[str, Any] | None:
    known = _KEYS[shape]
    return None if known.issuperset(raw) else {key: value for key, value in raw.items() if key not in known}


class JsonlWriter:
    """ecoref's JSON Lines. With `stage`, each line also holds what a model's later steps need."""

    suffixes = (".jsonl",)

    def __init__(self, stage: Literal["auto", "no", "yes"] = "auto") -> None:
        self._stage = stage
        self._losses = Losses("JSON Lines", (*RECORD, *EVENTS, FIELDS, "sentences", CONFIDENCES))
        self._staged = Losses("JSON Lines", (*RECORD, *EVENTS, FIELDS, *GRAMMAR, CONFIDENCES))

    def write(self, documents: Iterable[Document], output: Output) -> None:
        self.write_encoded(map(self.encode, documents), output)

    def encode(self, document: Document) -> tuple[bytes, str]:
        record, losses = to_record(document), self._losses
        if self._stage == "yes" or (self._stage == "auto" and _OURS in (document.extra or ())):
            record[_OURS], losses = _stage(document), self._staged
        line = msgspec.json.encode(record)
        for character, escape in _LINE_BREAKS.items():
            line = line.replace(character, escape)
        return line + b"\n", losses.of(document)

    def write_encoded(self, lines: Iterable[tuple[bytes, str]], output: Output) -> None:
        is_stream = output.is_stream
        with output.open() as stream:
            for (line,) in self._losses.summed(lines):
                stream.write(line)
                if is_stream:
                    stream.flush()


# JSON allows these inside a string, but many programs split lines at them.
_LINE_BREAKS = {chr(code).encode(): b"\\u%04x" % code for code in (0x85, 0x2028, 0x2029)}


def to_record(document: Document) -> dict[str, Any]:
    has_arguments = document.has(Layer.ARGUMENTS)
    mentions = [
        _fields(
            mention,
            ("begin", "end", "type", "subtype", *ATTRIBUTES),
            arguments=[_fields(a, _Argument.__struct_fields__) for a in mention.arguments]
            if has_arguments
            else None,
            event=mention.event,
            ecoref=_predicted(mention),
        )
        for mention in document.mentions
    ]
    record = _fields(
        document,
        ("id", "text", "date", "group"),
        sentences=document.sentences or None,
        annotated=document.annotated,
        mentions=mentions if document.has(Layer.MENTIONS) else None,
    )
    record.pop(_OURS, None)
    return record


def _predicted(mention: Mention) -> dict[str, Any] | None:
    found = mention.confidence and {
        n: float(mention.confidence[n]) for n in _PREDICTABLE if n in mention.confidence
    }
    return {"predicted": found} if found else None


def _stage(document: Document) -> _Stage:
    tokens = [(token.begin, token.end, token.tag, token.lemma) for token in document.tokens]
    return _Stage(tokens, [layer for layer in Layer if layer in document.complete], document.language)


def _fields(item: Document | Mention | Argument, names: Iterable[str], **more: object) -> dict[str, Any]:
    fields = {name: value for name in names if (value := getattr(item, name)) is not None}
    if more:
        fields |= {name: value for name, value in more.items() if value is not None}
    return fields | dict(item.extra) if item.extra else fields
