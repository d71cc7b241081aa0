"""What INCEpTION exports for one document, other than XMI."""

import re
from collections.abc import Iterator

from ecoref import Document, EcorefError, File

XMI_FORMAT = "UIMA CAS XMI (XML 1.0)"


class CasJsonReader:
    """UIMA CAS JSON."""

    def accepts(self, file: File) -> bool:
        return bool(re.match(r'\{\s*"%(HEADER|TYPES|VIEWS|FEATURE_STRUCTURES)"', file.head))

    def read(self, file: File) -> Iterator[Document]:
        stem = file.path.stem.removesuffix(".cas")
        yield Document.from_cas_json(file.text(), file.options.types, stem, file.options.layers)


class OtherExportReader:
    """Recognises old kinds of TSV and JSON, binary CASes and type systems, to say what to give instead."""

    fallback_for = (".tsv", ".json", ".ser", ".bin", ".bcas")

    def accepts(self, file: File) -> bool:
        return other_format(file) is not None or "typeSystemDescription" in file.head

    def read(self, file: File) -> Iterator[EcorefError]:
        if "typeSystemDescription" in file.head:
            yield EcorefError("it is a type system, and no document. Name the XMI files that it is for")
        else:
            kind = other_format(file) or "in a format"
            yield EcorefError(f'it is {kind}, which cannot be read. Export it again as "{XMI_FORMAT}"')


def other_format(file: File) -> str | None:
    if re.match(r"#FORMAT=WebAnno|# *(webanno\.custom|de\.tudarmstadt)\.", file.head):
        return "WebAnno TSV of a version other than 3"
    if re.match(r'\{\s*"_(context|views)"', file.head):
        return "UIMA's legacy JSON"
    if file.path.suffix.lower() in (".ser", ".bin", ".bcas") and re.search("(?i)uima|dkpro|amiu", file.head):
        return "a binary CAS"
    return None
