"""WebAnno TSV 3."""

import json
import zipfile

import pytest

import ecoref
from conftest import SHARED, needs_shared, triggers_by_event
from ecoref import EcorefError, Layer, LayerMap
from ecoref import structures as fs
from ecoref_inception.tasks import survey
from inception.exports import zipped


def tsv(text):
    """In a row, two spaces stand for a tab."""
    lines = [line if line[:1] in "#" else f"{line}  ".replace("  ", "\t") for line in text.split("\n")]
    return "\n".join(["#FORMAT=WebAnno TSV 3.3", *lines])


STORY = tsv(r"""#T_SP=my.own.Actor|
#T_SP=my.own.Event|kind|negated|ROLE_my.own.Event:the_actors_my.own.EventActorsLink|my.own.Actor
#T_RL=my.own.Coref|BT_my.own.Event


#Sentence.id=s1
#Text=😀 Kim was locked up\tand re-arrested.
1-1  0-2  😀  _  _  _  _  _  _
1-2  3-6  Kim  *[1]|*[2]  _  _  _  _  _
1-3  7-10  was  *[2]  _  _  _  _  _
1-4  11-17  locked  _  Jail\_\[a\|b\][3]  false[3]  Who\;1;*[3]  1-2[1];1-2[2]  _
1-5  18-20  up  _  Jail\_\[a\|b\][3]  false[3]  Who\;1;*[3]  1-2[1];1-2[2]  _
1-6  21-24  and  _  _  _  _  _  _
1-7  25-36  re-arrested  _  _  _  _  _  _
1-7.1  28-36  arrested  _  Arrest  true  _  *  _
1-8  36-37  .  _  _  _  _  _  _

#Text=A \\ jailing\r
#Text=_
2-1  40-41  A  _  _  _  _  _  _
2-2  42-43  \  _  _  _  _  _  _
2-3  44-51  jailing  _  *[4]|Jail[5]  false[4]|false[5]  _[4]|_[5]  *|*  1-4[3_5]
2-4  53-54  _  _  _  _  _  _  _
""")
CHAINED = tsv("""#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_CH=my.own.SameLink|referenceType|referenceRelation
#T_RL=de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency|DependencyType|BT_de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS


#Text=Blew up , blast
1-1  0-4  Blew  VBD  Boom[1]  same->1-1  root  1-1
1-2  5-7  up  RP  Boom[1]|Rise[2]  same->1-1|*->2-1  prt  1-1
1-3  8-9  ,  ,  _  _  _  _
1-4  10-15  blast  NN  Boom[1]  *->1-2  _  _
""")
UNLINKED = tsv("#T_SP=my.own.Event|kind\n\n\n#Text=Run\n1-1  0-3  Run  Go\n")
MAP = LayerMap.parse("""
mentions = { layer = "my.own.Event", type = "kind", arguments = ["the_actors"] }
attributes.polarity = { feature = "negated", values = { true = "NEGATIVE", false = "POSITIVE" } }
coreference.layer = "my.own.Coref"
""")


@pytest.fixture
def saved(tmp_path):
    def save(content, name="a.tsv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "content",
    [STORY, STORY.replace("\t\n", "\r\n").replace("\tKim", " \t Kim ").encode("utf-16")],
    ids=["plain", "resaved"],
)
def test_spans_slots_and_relations(saved, content):
    (document,) = ecoref.read(saved(content, "a.txt"), layers=MAP)
    assert document.text == "😀 Kim was locked up\tand re-arrested.\n  A \\ jailing\r\n_"
    assert (len(document.sentences), len(document.tokens), document.tokens[1].text) == (2, 12, "Kim")
    assert [[(m.trigger, m.type, m.polarity) for m in event.mentions] for event in document.events] == [
        [("locked up", "Jail_[a|b]", "POSITIVE"), ("jailing", "Jail", "POSITIVE")],
        [("arrested", "Arrest", "NEGATIVE")],
        [("jailing", None, "POSITIVE")],
    ]
    arguments = document.mentions[0].arguments
    assert [(a.role, document.text[a.begin : a.end]) for a in arguments] == [
        ("Who;1", "Kim"),
        ("", "Kim was"),
    ]


def test_the_proposed_map_is_the_right_one(saved):
    assert LayerMap.parse(str(survey(saved(STORY)))) == MAP


def test_chains_tags_and_dependencies(saved):
    path = saved(CHAINED)
    (document,) = ecoref.read(path, layers=LayerMap.parse(str(survey(path))))
    assert triggers_by_event(document) == [["Blew up", "blast"], ["up"]]
    assert [token.tag for token in document.tokens] == ["VBD", "RP", ",", "NN"]
    _, particle = fs.select(
        document.cas, "de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency"
    )
    assert (particle.Governor.type.name, particle.Governor.begin, particle.begin) == (Layer.TOKENS, 0, 5)


def test_the_files_of_a_folder_share_their_layers(saved, tmp_path, caplog):
    saved(UNLINKED), saved(STORY, "b.tsv"), saved(tsv("\n\n#Text=Hi\n1-1  0-2  Hi\n"), "c.tsv")
    ecoref.write(ecoref.read(tmp_path, layers=MAP), tmp_path / "out")
    assert [len(d.mentions) for d in ecoref.read(tmp_path / "out", layers=MAP)] == [1, 4, 0]
    assert caplog.text == ""


def test_what_only_the_map_has_is_named(saved, caplog):
    assert len(next(ecoref.read(saved(UNLINKED), layers=MAP)).mentions) == 1
    assert "only the layer map has them: negated, the_actors, my.own.Coref" in caplog.text
    with pytest.raises(EcorefError, match=r"names the layer my\.own\.Event.*It has: my\.own\.Other"):
        next(ecoref.read(saved(UNLINKED.replace("Event", "Other")), layers=MAP))


def test_a_project_declares_the_layers_that_its_files_leave_out(saved, caplog):
    features = [
        {"name": "kind", "type": fs.STRING},
        {"name": "negated", "type": fs.BOOLEAN},
        {"name": "the_actors", "type": "my.own.Actor", "link_type_name": "my.own.EventActorsLink"},
    ]
    manifest = {
        "layers": [
            {"name": "my.own.Event", "type": "span", "features": features},
            {"name": "my.own.Coref", "type": "relation", "attach_type": {"name": "my.own.Event"}},
            {"name": "my.own.Same", "type": "chain"},
        ],
        "annotation_documents": [{"name": name, "user": "anna", "state": "FINISHED"} for name in "ab"],
    }
    files = {"annotation/a/anna.tsv": UNLINKED, "annotation/b/anna.tsv": STORY.replace("true", "TRUE")}
    project = saved(zipped(files | {"exportedproject.json": json.dumps(manifest)}), "p.zip")
    one, other = ecoref.read(project, layers=MAP)
    assert (one.id, one.annotator, one.has(Layer.COREFERENCE), len(other.events)) == ("a", "anna", True, 3)
    assert [each.negated for each in fs.select(other.cas, "my.own.Event")] == [False, True, False, False]
    assert caplog.text == ""


def test_javas_escapes_of_version_3_1(saved):
    content = tsv("\n\n#Text=caf\\u00E9 \\uD83D\\uDE00\n1-1  0-4  café\n1-2  5-7  😀\n").replace("3.3", "3.1")
    assert next(ecoref.read(saved(content))).text == "café 😀"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("3-6", "2-5", "line 10: the #Text does not have 'Kim' at 2-5"),
        ("40-41", "30-31", "line 21: the sentence cannot begin at 30"),
        ("40-41", "99999999999-1", "line 21: the sentence cannot begin"),
        ("and\t_\t", "and\t", "line 14: expected 9 columns"),
        ("1-4[3_5]", "1-6", "line 23: it points to '1-6'"),
        ("*[4]|", "", "line 23: the columns of my.own.Event differ"),
        ("|kind", "|from", "'from' cannot be the name of a feature"),
        ("|kind", "|x²", "'x²' cannot be the name of a feature"),
        ("|kind", "|begin", "'begin' cannot be the name of a feature"),
        ("=my.own.Actor", "=an actor", "'an actor' is not the name of a layer"),
        ("TSV 3.3", "TSV 2", "a version other than 3"),
    ],
)
def test_bad_input(saved, old, new, cause):
    with pytest.raises(EcorefError, match=cause):
        list(ecoref.read(saved(STORY.replace(old, new))))


@needs_shared
def test_a_real_file_gives_what_its_xmi_export_does(saved):
    project = SHARED / "formats/uima/inception-examples/frame-annotation-project.zip"
    layers = LayerMap.parse(str(survey(project)))
    (from_xmi,) = ecoref.read(project, layers=layers)
    (from_tsv,) = ecoref.read(saved(zipfile.ZipFile(project).read("source/document.tsv")), layers=layers)
    assert (from_tsv.text.split(), from_tsv.tokens) == (from_xmi.text.split(), from_xmi.tokens)
    assert [(m.span, m.type, m.arguments) for m in from_tsv.mentions] == [
        (m.span, m.type, m.arguments) for m in from_xmi.mentions
    ]
