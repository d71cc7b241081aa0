"""How ecoref talks to people: one error type, one logger and progress bars."""

import logging
import re
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("ecoref")

# Control characters, and the marks that reorder the text around them.
_ACTS_ON_A_TERMINAL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class EcorefError(Exception):
    """Bad input or settings. The message says where, what is wrong and what to do."""


class NothingToLearn(EcorefError):
    """Raised by `fit` when the corpus has none of what the step predicts."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` in front of any EcorefError raised inside."""
    try:
        yield
    except EcorefError as error:
        raise type(error)(f"{place}: {error}") from error


@contextmanager
def blaming(plugin: str, but: type[Exception] = EcorefError) -> Iterator[None]:
    """Name the plugin behind an unexpected exception."""
    try:
        yield
    except (EcorefError, but):
        raise
    except MemoryError as error:
        raise EcorefError(f"{plugin} ran out of memory") from error
    except Exception as error:
        raise EcorefError(f"{plugin} failed with {crash(error)}") from error


def crash(error: BaseException) -> str:
    """An unexpected exception in one line, with the place in a plugin's code that led to it."""
    text, not_plugins = f"{type(error).__name__}: {error}", {"ecoref", *sys.stdlib_module_names}
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in not_plugins
    ]
    if not places:
        return text
    file = places[0][0]  # the others are its libraries'
    return f"{text} ({Path(file).name}, line {dict(places)[file]})"


@contextmanager
def quiet() -> Iterator[None]:
    """Hold back notes, for folds that would only repeat them."""
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)


def printable(text: str) -> str:
    """`text` with a visible escape in place of each character that a terminal would act on."""
    return _ACTS_ON_A_TERMINAL.sub(lambda found: ascii(found[0])[1:-1], text)


def listing(names: Sequence[str], most: int = 8) -> str:
    """The first few of `names`, for a message."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def names_in(given: str | Iterable[str]) -> list[str]:
    """The names in "a, b", or in a list of such strings."""
    parts = (given if isinstance(given, str) else ",".join(given)).split(",")
    return [part.strip() for part in parts if part.strip()]


def progress(items: Iterable[T], unit: str, total: int | None = None) -> Iterator[T]:
    """`items`, with a progress bar when a person is watching."""
    if not (sys.stderr.isatty() and log.isEnabledFor(logging.INFO)):
        yield from items
        return
    from tqdm import tqdm

    with tqdm(unit=f" {unit}", total=total, delay=1, leave=False, smoothing=0) as bar:

        def make_room(_: logging.LogRecord) -> bool:
            bar.clear()
            return True

        log.addFilter(make_room)
        try:
            for item in items:
                yield item
                bar.update()
        finally:
            log.removeFilter(make_room)
