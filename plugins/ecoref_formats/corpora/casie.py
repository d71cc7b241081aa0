"""CASIE (Satyapanich, Ferraro and Finin, 2020). A hopper is an event."""

import re
from collections.abc import Iterator

import msgspec

from ecoref import Argument, Document, EcorefError, File, Layer, Mention, Span
from ecoref_formats.corpora.markup import Quotes
from ecoref_formats.labels import REALIS

_FILE_NAME = re.compile(r"\d+\.json", re.I)
_FIRST_KEY = re.compile(r'\{\s*"(?:content|cyberevent|info|sourcefile)"\s*:')
_JSON_LINES_KEY = re.compile(r'"id"\s*:')  # CASIE has it at no level
_REALIS = REALIS | {"General": REALIS["Generic"]}


class _Quote(msgspec.Struct, rename="camel"):
    text: str
    start_offset: int


class _Role(msgspec.Struct):
    type: str


class _Argument(_Quote):
    role: _Role


class _Event(msgspec.Struct):
    nugget: _Quote
    type: str | None = None
    subtype: str | None = None
    realis: str | None = None
    argument: list[_Argument] | None = None


class _Hopper(msgspec.Struct):
    events: list[_Event]


class _Annotations(msgspec.Struct):
    hopper: list[_Hopper] = []


class _Info(msgspec.Struct):
    date: str | None = None


class _Record(msgspec.Struct):
    content: str
    cyberevent: _Annotations
    info: _Info | None = None


class CasieReader:
    """CASIE's annotation files. The test split is the files whose number is divisible by 5."""

    def __init__(self) -> None:
        self._quotes = Quotes("CASIE")

    def accepts(self, file: File) -> bool:
        # The name is enough, so that a damaged file is an error and not a smaller corpus.
        is_likely = _FIRST_KEY.match(file.head) or _FILE_NAME.fullmatch(file.path.name)
        is_json_lines = file.path.suffix.lower() == ".jsonl"
        return bool(is_likely) and not is_json_lines and not _JSON_LINES_KEY.search(file.text())

    def read(self, file: File) -> Iterator[Document]:
        try:
            record = msgspec.json.decode(file.text(), type=_Record, strict=False)
        except msgspec.ValidationError as error:
            raise EcorefError(f"it is not a CASIE annotation file: {error}") from error
        except (msgspec.DecodeError, RecursionError) as error:
            raise EcorefError(f"the JSON is cut off or damaged: {error}") from error
        name = file.path.stem
        mentions = [
            self._mention(event, f"v{number}", record.content)
            for number, hopper in enumerate(record.cyberevent.hopper, 1)
            for event in hopper.events
        ]
        yield Document(
            name,
            record.content,
            mentions,
            complete=frozenset({Layer.MENTIONS, Layer.ARGUMENTS}),
            date=record.info.date.replace("_", "-") if record.info and record.info.date else None,
            language="en",
            split="test" if name.isdecimal() and int(name) % 5 == 0 else "train",
        )

    def _mention(self, event: _Event, name: str, text: str) -> Mention:
        if not (trigger := self._find(event.nugget, text)):
            raise EcorefError(
                f"the trigger '{event.nugget.text}' at {event.nugget.start_offset} is not in the text"
            )
        realis = _REALIS.get((event.realis or "").strip().title())
        if realis is None and event.realis:
            raise EcorefError(f"the realis '{event.realis}' is none of {', '.join(_REALIS)}")
        arguments = []
        for argument in event.argument or ():
            if span := self._find(argument, text):
                arguments.append(Argument(argument.role.type, *span))
            else:
                self._quotes.left_out += 1
        return Mention(
            *trigger, event.type, event.subtype, **realis or {}, arguments=tuple(arguments), event=name
        )

    def _find(self, quote: _Quote, text: str) -> Span | None:
        return self._quotes.find(text, quote.text, quote.start_offset)

    def finish(self) -> None:
        self._quotes.report()
