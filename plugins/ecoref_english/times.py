"""Time values in ISO 8601, resolved against the document's date where it has one."""

import datetime
import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from ecoref import Argument, Document, Layer, Mention
from ecoref_english import DATA, DATA_VERSION, syntax
from ecoref_english.tree import Tree, located_head, per_tree, tree_of

_LISTS = tomllib.loads((DATA / "times.toml").read_text(encoding="utf-8"))
NUMBERS = {word: number for number, word in enumerate(_LISTS["numbers"].split(), 1)}
MONTHS = _LISTS["months"].split()
WEEKDAYS = _LISTS["weekdays"].split()

_MONTH = {name: i for i, month in enumerate(MONTHS, 1) for name in (month, month[:3], month[:4])}
_NUMBER = {"a": 1, "an": 1, **NUMBERS}
_DAYS_FROM_TODAY = {"yesterday": -1, "last night": -1, "tomorrow": 1} | dict.fromkeys(
    ("today", "tonight", "this morning", "this afternoon", "this evening"), 0
)
_TIME_WORDS = frozenset([*_LISTS["others"].split(), *WEEKDAYS])
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_NUMERIC = re.compile(rf"{_YEAR}s?|\d\d?:\d\d(?::\d\d)?|{_YEAR}-\d\d-\d\d")
_DATE = re.compile(
    rf"\b(?:(?P<before>\d\d?)(?:st|nd|rd|th)? (?:of )?)?(?P<month>{'|'.join(_MONTH)})\b(?: ?\.)?"
    rf"(?: (?P<after>\d\d?)(?:st|nd|rd|th)?\b(?!:))?(?:(?: ?,)?(?: of)? (?P<year>{_YEAR})\b)?"
)
_RELATIVE = re.compile(r"\b(last|this|next) (week|month|year)\b|\b(\w+) (day|week|month|year)s? ago\b")
_LINES_OF_THE_HEAD = 4


class TimeValues:
    """Gives each time argument that names a day, week, month or year its value."""

    version = DATA_VERSION
    requires = syntax.TAGGED_MENTIONS
    provides = (Layer.VALUES,)

    def process(self, document: Document) -> Document:
        today = date_of(document)

        def valued(mention: Mention, argument: Argument) -> Argument:
            if not argument.is_time:
                return argument
            return argument.changed(
                value=time_value(_wording(document, argument), today, _looks_ahead(mention))
            )

        mentions = [
            m.changed(arguments=tuple([valued(m, a) for a in m.arguments])) for m in document.mentions
        ]
        return replace(document, mentions=mentions)


def _wording(document: Document, argument: Argument) -> str:
    """The argument, and the rest of a date that its phrase stops short of."""
    text = document.text[argument.begin : argument.end]
    rest = re.match(
        rf"(?: \d\d?\b)?(?: ?, {_YEAR}\b)?(?: ago\b)?",
        " ".join(f"_{document.text[argument.end : argument.end + 24]}".split())[1:],
    )
    return text + (rest[0] if rest else "")


def _looks_ahead(mention: Mention) -> bool:
    tree, word = located_head(mention)
    chain = [word, *list(tree.ancestors(word))[:1]]
    return any(
        tree.lemmas[c] in ("will", "shall", "to") for w in chain for c in tree.dependents(w, "aux", "mark")
    )


@per_tree
def time_words(tree: Tree) -> frozenset[int]:
    """The words that name a time, or are part of a date."""
    return frozenset(
        word
        for word, (lemma, tag) in enumerate(zip(tree.lemmas, tree.tags, strict=True))
        if lemma in _TIME_WORDS
        or (tag == "NNP" and lemma.rstrip(".") in _MONTH)
        or (tag == "CD" and _is_number_of_a_date(tree, word))
    )


def _is_number_of_a_date(tree: Tree, word: int) -> bool:
    beside = tree.word_at(word, -1), tree.word_at(word, 1)
    return bool(_NUMERIC.fullmatch(tree.lemmas[word])) or any(other.rstrip(".") in _MONTH for other in beside)


def date_of(document: Document) -> datetime.date | None:
    """The document's date, or else that of a date line at its head."""
    for value in [time_value(document.date, None)] if document.date else document.analysis(_date_lines):
        with suppress(ValueError):
            return datetime.date.fromisoformat(value or "")
    return None


def _date_lines(document: Document) -> list[str | None]:
    tree = tree_of(document)
    short = [
        s
        for s in tree.sentences[:_LINES_OF_THE_HEAD]
        if len(s) < 14 and not any(tree.is_verb(w) for w in s[1:])
    ]
    return [time_value(" ".join(tree.words[s.start : s.stop]), None) for s in short]


def time_value(wording: str, today: datetime.date | None, ahead: bool = False) -> str | None:
    """Such as 2003-03-04, 2003-W10, 2003-03 or 2003. A bare weekday or month lies behind unless `ahead`."""
    wording = " ".join(wording.lower().split())
    with suppress(ValueError, OverflowError):  # there is no 30 February
        if iso := re.search(rf"\b{_YEAR}-\d\d-\d\d", wording):
            return datetime.date.fromisoformat(iso[0]).isoformat()
        ahead = "next " in wording or (ahead and "last " not in wording)
        if date := _DATE.search(wording):
            return _calendar(date, _RELATIVE.search(wording), today, ahead)
        if year := re.search(rf"\b{_YEAR}\b(?! ?(?:utc|gmt))", wording):
            return year[0]
        return _deictic(wording, today, ahead) if today else None
    return None


def _calendar(
    date: re.Match[str], relative: re.Match[str] | None, today: datetime.date | None, ahead: bool
) -> str | None:
    month, day = _MONTH[date["month"]], int(date["before"] or date["after"] or 0)
    if date["year"]:
        year = int(date["year"])
    elif not today:
        return None
    elif relative and "year" in relative[0]:
        year = today.year + (_steps(relative) or 0)
    else:
        own, now = (month, day or today.day), (today.month, today.day)
        year = today.year + (own < now if ahead else -(own > now))
    return datetime.date(year, month, day).isoformat() if day else f"{year}-{month:02}"


def _deictic(wording: str, today: datetime.date, ahead: bool) -> str | None:
    for phrase, days in _DAYS_FROM_TODAY.items():
        if phrase in wording:
            return (today + datetime.timedelta(days)).isoformat()
    for number, weekday in enumerate(WEEKDAYS):
        if re.search(rf"\b{weekday}\b", wording):
            days = (number - today.weekday()) % 7 if ahead else -((today.weekday() - number) % 7)
            weeks = ("next " in wording) - ("last " in wording) if days == 0 else 0
            return (today + datetime.timedelta(days, weeks=weeks)).isoformat()
    relative = _RELATIVE.search(wording)
    if not relative or (steps := _steps(relative)) is None:
        return None
    match relative[2] or relative[4]:
        case "day":
            return (today + datetime.timedelta(steps)).isoformat()
        case "week":
            return (today + datetime.timedelta(weeks=steps)).strftime("%G-W%V")
        case "month":
            year, month = divmod(today.year * 12 + today.month - 1 + steps, 12)
            return f"{year}-{month + 1:02}"
    return str(today.year + steps)


def _steps(relative: re.Match[str]) -> int | None:
    if relative[1]:
        return ("last", "this", "next").index(relative[1]) - 1
    number = int(relative[3]) if relative[3].isdecimal() else _NUMBER.get(relative[3])
    return None if number is None else -number


@lru_cache(maxsize=1000)
def days_of(value: str) -> tuple[datetime.date, datetime.date] | None:
    """The first and last day of a day, week, month or year; None for any other value."""
    with suppress(ValueError, OverflowError):
        if re.match(r"\d{4}-\d\d-\d\d", value):
            return (day := datetime.date.fromisoformat(value[:10])), day
        if re.fullmatch(r"\d{4}-W\d\d", value):
            return (monday := datetime.date.fromisoformat(value)), monday + datetime.timedelta(6)
        if re.fullmatch(r"\d{4}-\d\d", value):
            first = datetime.date.fromisoformat(f"{value}-01")
            return first, (first + datetime.timedelta(31)).replace(day=1) - datetime.timedelta(1)
        if re.fullmatch(r"\d{4}", value):
            return datetime.date(int(value), 1, 1), datetime.date(int(value), 12, 31)
    return None
