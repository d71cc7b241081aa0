"""ECB-CEO (Segers, Caselli and Vossen, 2018): whole ECB+ documents."""

import re
from collections.abc import Iterator

from ecoref import Document, EcorefError, File, Layer, Mention
from ecoref_formats.corpora.cat import CatDocument, is_cat

DEV_TOPICS = {12, 18, 21, 23, 35}

_NAME = re.compile(r'<Document doc_name="((\d{1,9})_\d+ecb(?:plus)?)\.xml"\s*>')
_POLARITY = {"POS": "POSITIVE", "NEG": "NEGATIVE"}


class CeoReader:
    """ECB-CEO: the gold mentions that are in a coreference relation.

    Many events are unmarked, and an unlinked mention is not known to be a singleton. So the annotated part
    is these triggers alone, and nothing learns from the corpus what is not one.
    """

    def accepts(self, file: File) -> bool:
        is_damaged = not is_cat(file) and file.path.name.lower().endswith(("ecb.xml.xml", "ecbplus.xml.xml"))
        return is_damaged or bool(_NAME.search(file.head))  # an error, and not a smaller corpus

    def read(self, file: File) -> Iterator[Document]:
        if not (named := _NAME.search(file.head)):
            raise EcorefError('it is not an ECB-CEO document: these have a doc_name such as "12_1ecb.xml"')
        name, topic, cat = named[1], int(named[2]), CatDocument(file)
        chains = cat.linked("CROSS_DOC_COREF", "INTRA_DOC_COREF")
        mentions = [
            Mention(
                *span, polarity=_POLARITY.get(cat.markables[m_id].get("polarity")), event=f"v{chains[m_id]}"
            )
            for m_id, span in cat.spans.items()
            if cat.markables[m_id].tag == "ACTION_GOLD" and m_id in chains
        ]
        yield Document(
            f"{name}-ceo",
            cat.text,
            mentions,
            cat.sentences,
            cat.tokens,
            annotated=tuple(sorted({mention.span for mention in mentions})),
            complete=frozenset({Layer.MENTIONS}),
            group=f"ecb-topic-{topic}",  # with its ECB+ twin
            language="en",
            split="dev" if topic in DEV_TOPICS else "train",
        )
