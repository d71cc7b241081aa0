"""A real chain: spaCy's annotations, put into a CAS, then ecoref, then Apache UIMA."""

import os
import subprocess
from pathlib import Path

import pytest

import ecoref
from cas.java import load_in_uima, needs_uima

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
SPACY = os.environ.get("SPACY_PYTHON")  # a Python that has spaCy, en_core_web_sm and dkpro-cassis
DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"


@needs_uima
@pytest.mark.skipif(not SPACY, reason="needs SPACY_PYTHON")
def test_spacy_then_ecoref_then_uima(cli, tmp_path):
    (theirs := tmp_path / "spacy").mkdir()
    subprocess.run([SPACY, EXAMPLES / "from_spacy.py", EXAMPLES / "story.txt", theirs], check=True)
    cli("annotate", theirs, "-o", ours := tmp_path / "events")

    before, after = load_in_uima(*((each / "TypeSystem.xml", each / "story.xmi") for each in (theirs, ours)))
    for name in ("segmentation.type.Token", "segmentation.type.Sentence", "ner.type.NamedEntity"):
        given, kept = ({key for key in each if key[1] == f"{DKPRO}.{name}"} for each in (before, after))
        assert given == kept != set()
    assert any(name == "ecoref.type.EventCoreference" for _, name, _ in after)

    (given,), (document,) = ecoref.read(theirs), ecoref.read(ours)
    assert document.tokens == given.tokens
    assert any({"exploded", "explosion"} <= {m.trigger for m in event.mentions} for event in document.events)
