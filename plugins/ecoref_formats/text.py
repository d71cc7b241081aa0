"""Plain text: one document a file."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from ecoref import Document, EcorefError, File

# A file with one of these suffixes that no reader took is damaged or foreign, however it starts.
_DATA_SUFFIX = re.compile(r"\.(conllu?|[ct]sv|html?|jsonl?|xm[il]|xz|zip)")
_DATA_START = re.compile(
    r"""<[?!/a-z]                              # XML and HTML
    | \{ | \[\s*(?:[]\[{"]|[\d.]+\s*,)         # JSON and RTF, but not "[1] A note"
    | %PDF- | \#\s*(?:begin\ document|format=|newdoc|sent_id)
    | (?:(?:[^\t\n]+\t){3}.*\n){2}             # rows of columns
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Old text files hold the odd control character; binary data is full of them.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROLS = 0.05


class TextReader:
    """Plain text, kept exactly as it is."""

    fallback_for = (".txt",)
    mixes = True

    def accepts(self, file: File) -> bool:
        suffix = file.path.suffix.lower()
        if suffix in self.fallback_for:
            return True
        if _DATA_SUFFIX.fullmatch(suffix) or _DATA_START.match(file.head):
            return False
        try:
            return not _is_binary(file.text(is_document=True))
        except EcorefError:
            return False

    def pieces(self, file: File) -> Iterator[tuple[None, str, Callable[[str], Document]]]:
        yield None, file.text(is_document=True), partial(_document, "/".join(file.names))


def _document(id: str, text: str) -> Document:
    if _is_binary(text):
        raise EcorefError("it is not plain text. Save it as text, or name its encoding with --encoding")
    return Document(id, text)


def _is_binary(text: str) -> bool:
    return len(_CONTROL.findall(text)) > max(1, _MOST_CONTROLS * len(text))
