"""python from_spacy.py TEXT FOLDER: saves spaCy's annotations as DKPro's, in an XMI file that ecoref reads."""

import sys
from pathlib import Path

import cassis
import spacy

source, folder = map(Path, sys.argv[1:])
parsed = spacy.load("en_core_web_sm")(source.read_text("utf-8"))
cas = cassis.Cas(cassis.load_dkpro_core_typesystem(), sofa_string=parsed.text)


def add(name, span, **features):
    kind = cas.typesystem.get_type(f"de.tudarmstadt.ukp.dkpro.core.api.{name}")
    cas.add(annotation := kind(begin=span.start_char, end=span.end_char, **features))
    return annotation


for sentence in parsed.sents:
    add("segmentation.type.Sentence", sentence)
for token in parsed:
    word = parsed[token.i : token.i + 1]
    pos = add("lexmorph.type.pos.POS", word, PosValue=token.tag_, coarseValue=token.pos_)
    add(
        "segmentation.type.Token",
        word,
        pos=pos,
        lemma=add("segmentation.type.Lemma", word, value=token.lemma_),
    )
for entity in parsed.ents:
    add("ner.type.NamedEntity", entity, value=entity.label_)

folder.mkdir(exist_ok=True)
cas.to_xmi(folder / f"{source.stem}.xmi")
cas.typesystem.to_xml(folder / "TypeSystem.xml")
