"""ECB+ (Cybulska and Vossen, 2014)."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ecoref import Document, EcorefError, File, Layer, Mention, located
from ecoref_formats.corpora.cat import CatDocument, is_cat

VALIDATED = "ECBplus_coreference_sentences.csv"
DEV_TOPICS = {2, 5, 12, 18, 21, 23, 34, 35}
TEST_TOPICS = range(36, 46)

_NAME = re.compile(r"((\d{1,9})_\d+ecb(?:plus)?)\.xml", re.I)
_COLUMNS = "topic, file and sentence number, such as 1,10ecbplus,3"
_ROW = re.compile(
    r"\W*(\d{1,9})(?:\.0)?\W+(\d+ecb(?:plus)?)\W+(\d{1,9})(?!\d)", re.I
)  # however a spreadsheet saved it


class EcbReader:
    """ECB+: the event mentions of its validated sentences.

    Their classes are left out: all mentions of a chain were given one class, so it would leak the answer.
    """

    def __init__(self) -> None:
        self._validated: dict[str, dict[str, list[int]]] = {}

    def accepts(self, file: File) -> bool:
        if is_cat(file):  # ECB-CEO has these documents too, with no doc_id
            return bool(_NAME.search(file.head) and re.search(r"\sdoc_id\s*=", file.head))
        return bool(_NAME.fullmatch(file.path.name))  # damaged: an error, and not a smaller corpus

    def read(self, file: File) -> Iterator[Document]:
        cat = CatDocument(file)
        if not (named := _NAME.fullmatch(cat.root.get("doc_name", ""))):
            raise EcorefError('it is not an ECB+ document: these have a doc_name such as "1_10ecb.xml"')
        name, topic = named[1], int(named[2])
        numbers = self._validated_sentences(file).get(name, [])
        annotated = sorted({span for number in numbers if (span := cat.sentence_by_number.get(number))})
        chains = cat.chains("CROSS_DOC_COREF", "INTRA_DOC_COREF")
        # An event that other documents mention too keeps its id, which is the same in all of them.
        shared = {target: relation.get("note") for relation, _, target in cat.relations("CROSS_DOC_COREF")}
        mentions = [
            Mention(
                *span,
                polarity="NEGATIVE" if tag.startswith("NEG_") else "POSITIVE",
                event=shared.get(chains[m_id]) or f"v{chains[m_id]}",
            )
            for m_id, span in cat.spans.items()
            if (tag := cat.markables[m_id].tag).startswith(("ACTION_", "NEG_"))
            and any(begin <= span.begin < end for begin, end in annotated)
        ]
        yield Document(
            name,
            cat.text,
            mentions,
            cat.sentences,
            cat.tokens,
            annotated=tuple(annotated),
            complete=frozenset({Layer.MENTIONS}),
            group=f"ecb-topic-{topic}",
            language="en",
            split="test" if topic in TEST_TOPICS else "dev" if topic in DEV_TOPICS else "train",
        )

    def _validated_sentences(self, file: File) -> dict[str, list[int]]:
        listing = file.nearby(VALIDATED, above=4)  # it lies beside ECB+.zip
        if listing is None:
            raise EcorefError(f"{VALIDATED} says which sentences are annotated. Put it beside the corpus")
        if str(listing) not in self._validated:
            with located(listing):
                self._validated[str(listing)] = _sentences_by_document(listing)
        return self._validated[str(listing)]


def _sentences_by_document(listing: File) -> dict[str, list[int]]:
    sentences = defaultdict(list)
    for number, line in enumerate(listing.lines(), 1):
        if row := _ROW.match(line):
            sentences[f"{int(row[1])}_{row[2].lower()}"].append(int(row[3]))
        elif re.search(r"(?i)\decb|file\W+topic", line):  # a damaged row, or columns in another order
            raise EcorefError(f"line {number}: expected {_COLUMNS}")
    if not sentences:
        raise EcorefError(f"it has no rows of {_COLUMNS}")
    return sentences
