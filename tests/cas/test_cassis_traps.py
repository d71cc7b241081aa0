"""Each of these goes wrong with cassis alone."""

import json
import pickle
from dataclasses import replace

import cassis
import pytest

import ecoref
from cas.theirs import ANNOTATION, STRING, TOKEN, Page, again, dump, found, story, texts, typesystem
from conftest import marked, triggers_by_event
from ecoref import Document, EcorefError, Layer
from ecoref.cas import types
from ecoref.cas.xmi import save_xmi


def described(*declarations):
    """A type system of (name, supertype, {feature: range or (range, description)})."""

    def feature(name, held, description=""):
        return (
            f"<featureDescription><name>{name}</name><description>{description}</description>"
            f"<rangeTypeName>{held}</rangeTypeName></featureDescription>"
        )

    body = "".join(
        f"<typeDescription><name>{name}</name><supertypeName>{above}</supertypeName><features>"
        + "".join(
            feature(key, *([held] if isinstance(held, str) else held)) for key, held in features.items()
        )
        + "</features></typeDescription>"
        for name, above, features in declarations
    )
    return f'<typeSystemDescription xmlns="{types.NAMESPACE}"><types>{body}</types></typeSystemDescription>'.encode()


def xmi(text="abc", body="", members="", version="1.0", prolog=""):
    return (
        f'<?xml version="{version}" encoding="UTF-8"?>{prolog}<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" '
        'xmlns:cas="http:///uima/cas.ecore" xmlns:x="http:///x.ecore" xmi:version="2.0"><cas:NULL xmi:id="0"/>'
        f'{body}<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" mimeType="text" sofaString="{text}"/>'
        f'<cas:View sofa="1" members="{members}"/></xmi:XMI>'
    ).encode()


NOTES = described(("x.Note", ANNOTATION, {"about": "x.Note", "tags": "uima.cas.StringArray", "type": STRING}))


def test_of_two_annotations_that_compare_equal_the_right_one_is_removed():
    document = Document("d", "abc", [ecoref.Mention(0, 3, subtype=name) for name in "AB"])
    for kept in again(document).mentions:
        assert [m.subtype for m in again(replace(kept.document, mentions=[kept])).mentions] == [kept.subtype]


def test_subtypes_come_in_text_order():
    subtypes = described(*((f"x.T{n}", TOKEN, {}) for n in range(8)))
    body = "".join(f'<x:T{n} xmi:id="{20 - n}" sofa="1" begin="{n}" end="{n + 1}"/>' for n in range(8))
    document = Document.from_xmi(xmi("abcdefgh", body, " ".join(map(str, range(13, 21)))), subtypes)
    assert "".join(token.text for token in document.tokens) == "abcdefgh"


def test_the_linear_save_gives_what_cassis_gives():
    page = story(text=story().text + " Word and word." * 700)
    assert save_xmi(page.cas).decode() == page.cas.to_xmi(pretty_print=True)


@pytest.mark.parametrize("text", ["Plain words. Two sentences.", "😀 An emoji. Two sentences."])
def test_the_shortcuts_change_nothing_that_cassis_alone_would_load_or_save(text):
    document = ecoref.load()(marked(text + " A {raid} hit Oslo. The {raid} ended."))
    saved, plain = document.to_xmi().decode(), cassis.load_typesystem(document.origin.typesystem.decode())
    assert cassis.load_cas_from_xmi(saved, plain).to_xmi(pretty_print=True) == saved
    assert again(document).to_xmi().decode() == saved
    token = document.cas.select(TOKEN)[-2]
    token["lemma.value"] = "stop"
    assert (token.get_covered_text(), token["lemma.value"], token["absent"]) == ("ended", "stop", None)


def test_two_structures_with_one_id_are_refused_and_not_lost():
    cas = marked("{a} {b}").cas
    first, second = cas.select(Layer.MENTIONS)
    second.xmiID = first.xmiID
    with pytest.raises(EcorefError, match="the same id"):
        save_xmi(cas)


def test_a_mentions_tokens_and_sentence_are_found_without_select_covering():
    mention = story().read().mentions[2]
    assert ([token.text for token in mention.tokens], mention.sentence) == (["died"], 2)


def test_a_users_type_is_not_taken_for_ours_by_its_short_name():
    foreign = described(("x.EventMention", ANNOTATION, {}))
    document = Document.from_xmi(
        xmi("abc", '<x:EventMention xmi:id="2" sofa="1" begin="0" end="3"/>', "2"), foreign
    )
    assert (document.mentions, document.origin.unread) == ((), ("x.EventMention",))
    with pytest.raises(EcorefError, match="which the type system lacks"):
        story().read('[mentions]\nlayer = "Event"')


def test_control_characters_become_spaces_and_are_reported(caplog):
    document = again(marked("a\x0c\x00b {left}"))
    assert (document.text, document.mentions[0].trigger) == ("a  b left", "left")
    assert "became spaces" in caplog.text


def test_a_failed_save_leaves_the_target_as_it_was(tmp_path):
    (tmp_path / "a.xmi").write_text("before")
    with pytest.raises(EcorefError, match="one XMI file holds one document"):
        ecoref.write([Document("a", "a"), Document("b", "b")], tmp_path / "a.xmi", overwrite=True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.xmi", "before")]


def test_xml_1_1_loads_and_its_control_characters_are_reported_once(caplog):
    document = Document.from_xmi(xmi("a&#12;&#x1B;&#13;&#10;&#9;&#133;&amp;#12;", version="1.1"), id="page")
    assert again(document).text == "a  \r\n\t\x85&#12;"
    assert [record.getMessage()[:18] for record in caplog.records] == ["page: 2 control ch"]


def test_an_emoji_that_java_wrote_as_two_references_is_one_character():
    assert Document.from_xmi(xmi("&#55357;&#56832;&#xD83D;&#xDE00;&#55203;")).text == "😀😀힣"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_xmi_that_an_editor_saved_again(encoding):
    assert Document.from_xmi(xmi("é😀\u0105").decode().encode(encoding)).text == "é😀\u0105"


def test_annotations_that_are_indexed_never_or_twice_do_not_drift_after_an_emoji():
    body = '<x:Note xmi:id="2" sofa="1" begin="3" end="5" about="3"/><x:Note xmi:id="3" sofa="1" begin="6" end="8"/>'
    document = again(again(Document.from_xmi(xmi("😀 ab cd", body, "2 2"), NOTES)))
    note = found(document.cas, "x.Note")[0]
    assert (note.get_covered_text(), note.about.get_covered_text()) == ("ab", "cd")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (xmi(body='<x:Other xmi:id="2" sofa="1" begin="0" end="1"/>'), "x.Other.*--typesystem"),
        (xmi(body='<x:Note xmi:id="2" sofa="1" begin="0" end="1" colour="red"/>'), "does not fit.*colour"),
        (xmi(body='<x:Note xmi:id="2" sofa="1" begin="0" end="9"/>'), "lies outside the text"),
        (xmi(body='<x:Note xmi:id="2" sofa="1" begin="0" end="1" about="7"/>'), "refers to 7"),
        (b"<html><body/></html>", "not UIMA XMI"),
        (xmi()[:-30], "cut off"),
        (b"", "cut off"),
        (
            xmi(body='<cas:Sofa xmi:id="5" sofaNum="2" sofaID="audio" sofaURI="file:a.wav"/>'),
            "'audio'.*would be lost",
        ),
    ],
)
def test_what_would_be_lost_is_refused(content, message):
    with pytest.raises(EcorefError, match=message):
        Document.from_xmi(content, NOTES)


def test_type_systems_merge_whatever_their_descriptions_and_all_features_work():
    one, other = (described(("x.Note", ANNOTATION, {"a": (STRING, name), name: STRING})) for name in "bc")
    merged = types.load_typesystem(ecoref.merge_typesystems(one, other))
    note = merged.get_type("x.Note")(a="1", b="2", c="3")
    assert (note.a, note.b, note.c) == ("1", "2", "3")
    with pytest.raises(EcorefError, match=r"disagree on x\.Note:a"):
        ecoref.merge_typesystems(one, described(("x.Note", ANNOTATION, {"a": "uima.cas.Integer"})))


def test_the_bundled_dkpro_types_get_metadata_and_their_subtypes_are_selected():
    cas = cassis.Cas(cassis.load_dkpro_core_typesystem(), sofa_string="Run")
    cas.add(cas.typesystem.get_type(TOKEN)(begin=0, end=3))
    cas.add(cas.typesystem.get_type(f"{Layer.TAGS}_VERB")(begin=0, end=3, PosValue="VB"))
    document = Document.from_cas(cas, "run")
    assert document.tokens[0].tag == "VB"
    assert document.cas.typesystem.contains_type(types.METADATA)


def test_empty_strings_and_a_feature_named_type_survive_and_can_be_mapped():
    body = '<x:Note xmi:id="2" sofa="1" begin="0" end="1" type="Go"><tags></tags><tags>b c</tags></x:Note>'
    layers = ecoref.LayerMap.parse('mentions = { layer = "x.Note", type = "type" }')
    document = again(Document.from_xmi(xmi("abc", body, "2"), NOTES, layers=layers))
    assert document.mentions[0].type == "Go"
    assert found(document.cas, "x.Note")[0].tags.elements == ["", "b c"]


def test_other_views_survive_and_are_not_read():
    page = story()
    view = page.cas.create_view("translation")
    view.sofa_string = "😀😀 verhaftet"
    view.add(page.new("Event", begin=3, end=12))
    document = again(page.read().without([Layer.MENTIONS]))
    assert document.mentions == ()
    assert texts(document.cas.get_view("translation"), "Event") == ["verhaftet"]


def test_text_above_ten_megabytes_loads(monkeypatch):
    monkeypatch.setattr(
        cassis.cas.Utf16CodepointOffsetConverter, "create_offset_mapping", lambda *_: None
    )  # slow
    assert len(Document.from_xmi(xmi("a" * 10_000_001)).text) == 10_000_001


def test_external_entities_are_never_read(tmp_path):
    (tmp_path / "private").write_text("private words")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    body = '<x:Note xmi:id="2" sofa="1" begin="0" end="1"><tags>&e;</tags></x:Note>'
    with pytest.raises(EcorefError, match="DOCTYPE"):
        Document.from_xmi(xmi(body=body, members="2", prolog=doctype), NOTES)
    with pytest.raises(EcorefError, match="entities, which are never read"):
        Document.from_xmi(xmi(), doctype.encode() + described(("x.Note", ANNOTATION, {"a": (STRING, "&e;")})))


def test_cas_json_is_the_same_document_as_its_xmi():
    page = story()
    layers = page.read().origin.layers
    document = Document.from_cas_json(page.cas.to_json(), layers=layers)
    assert triggers_by_event(document) == triggers_by_event(page.read())
    assert dump(document.cas) >= dump(page.cas)
    ours = Document.from_cas_json(marked("{Go} and {go}", {"event": "a"}, {"event": "a"}).cas.to_json())
    assert triggers_by_event(ours) == [["Go", "go"]]


def test_cas_json_with_control_characters_or_damage(caplog):
    text = Page("One\x0cpage.").cas.to_json()
    assert Document.from_cas_json(text).text == "One page."
    assert "1 control characters" in caplog.text
    untyped = json.dumps(json.loads(text) | {"%TYPES": {}}).replace(TOKEN, "webanno.custom.Actor")
    for damaged, message in (
        (text[:-9], "cut off"),
        ('{"%TYPES": 3}', "not valid CAS JSON"),
        (untyped, "--typesystem"),
    ):
        with pytest.raises(EcorefError, match=message):
            Document.from_cas_json(damaged)
    assert texts(Document.from_cas_json(untyped, typesystem().to_xml().encode()).cas, "Actor") == [
        "One",
        "page",
        ".",
    ]


def test_a_document_with_a_long_chain_pickles_and_each_view_has_its_own_cas():
    document = again(marked("{go} " * 1200, *[{"event": "a"}] * 1200).with_chains())
    assert document.cas is not replace(document).cas
    assert len(again(pickle.loads(pickle.dumps(document))).events) == 1
