"""The XMI reader and writer, and what Apache UIMA makes of their files."""

import zipfile
from dataclasses import replace

import pytest

import ecoref
from cas.java import load_in_uima, needs_uima
from cas.theirs import DKPRO, MAP, again, found, story
from conftest import CORPORA, marked, needs_shared, toy_corpus, triggers_by_event
from ecoref import EcorefError, Layer, LayerMap, Link, Span
from ecoref.io import files


def facts(document):
    mentions = [(m.span, m.type, m.subtype, m.attributes, m.arguments) for m in document.mentions]
    events = [[mention.span for mention in event.mentions] for event in document.events]
    return document.id, document.text, document.date, document.group, document.annotated, mentions, events


def rich():
    first = {"type": "Life", "subtype": "Die", "event": "a", "tense": "PAST", "confidence": {"tense": 0.75}}
    first["arguments"] = [("Victim", "𝒦im", "e1"), ("Time", "today", None, "2003-03-04")]
    second = {
        "event": "a",
        "link": Link(Span(6, 10), 0.5, ("same trigger", "near")),
        "arguments": [("Victim", "He", "e1")],
    }
    text = '😀 𝒦im {died} today.\r\n\tHe {died} <at> "home" & 👩‍👩‍👧 {wept}.\r'
    return marked(text, first, second, {"event": "b"}, date="2003-03-04", group="g", annotated=(Span(0, 30),))


def test_everything_in_the_view_survives(tmp_path):
    ecoref.write([rich()], tmp_path / "a.xmi")
    (read,) = ecoref.read(tmp_path / "a.xmi")
    assert facts(read) == facts(rich())
    assert (read.mentions[0].confidence, read.mentions[1].link) == ({"tense": 0.75}, rich().mentions[1].link)
    assert read.to_xmi() == again(read).to_xmi() == (tmp_path / "a.xmi").read_bytes()


def test_all_singletons_and_no_mentions_are_not_the_same_as_not_done():
    assert again(marked("{Go} {go}", {"event": "a"}, {"event": "b"})).has(Layer.COREFERENCE)
    assert not again(marked("{Go} {go}")).has(Layer.COREFERENCE)
    assert again(marked("Go", complete=frozenset({Layer.MENTIONS}))).has(Layer.MENTIONS)
    assert not again(marked("Go")).has(Layer.MENTIONS)


def test_a_redone_link_replaces_the_old_score():
    read = again(rich())
    link = Link(read.mentions[0].span, 0.9)
    redone = replace(read, mentions=[replace(m, link=link if m.link else None) for m in read.mentions])
    assert [relation.score for relation in found(redone.cas, Layer.COREFERENCE)] == [0.9]


def test_dkpro_chains_are_written_on_request_and_read_without_a_map(tmp_path, cli):
    ecoref.write([rich()], tmp_path / "a.xmi")
    cli("convert", tmp_path / "a.xmi", "-o", tmp_path / "chains", "--to-option", "chains=yes")
    (read,) = ecoref.read(tmp_path / "chains")
    assert facts(read) == facts(rich())
    assert found(read.cas, Layer.COREFERENCE) == []
    assert len(found(read.cas, f"{DKPRO}.coref.type.CoreferenceLink")) == 2
    assert b"Coreference" not in read.without([Layer.COREFERENCE]).to_xmi()
    wrong = ["convert", tmp_path / "a.xmi", "-o", tmp_path / "b", "--to-option"]
    assert "has no option 'chain'" in cli(*wrong, "chain=yes", status=1).stderr
    assert "NAME=VALUE" in cli(*wrong, "chains", status=2).stderr


def test_a_type_system_that_served_is_not_listed_as_unread(tmp_path, cli):
    story().save(tmp_path / "in")
    (tmp_path / "in" / "notes.md").write_text("Notes")
    assert (
        "not read as documents: notes.md\n" in cli("convert", tmp_path / "in", "-o", tmp_path / "out").stderr
    )


def test_the_type_system_is_found_beside_or_named(tmp_path):
    path = story().save(tmp_path / "in")
    (tmp_path / "in" / "TypeSystem.xml").rename(tmp_path / "in" / "typesystem.xml")
    assert len(next(ecoref.read(path, layers=LayerMap.parse(MAP))).mentions) == 4
    (tmp_path / "in" / "typesystem.xml").rename(tmp_path / "types.xml")
    with pytest.raises(EcorefError, match="--typesystem"):
        next(ecoref.read(path))
    assert next(ecoref.read(path, typesystem=tmp_path / "types.xml")).id == "story.txt"
    with pytest.raises(EcorefError, match="it is a type system"):
        next(ecoref.read(tmp_path / "types.xml"))


@pytest.mark.parametrize("name", ["from", "None", "sub-kind"])
def test_a_feature_whose_name_python_forbids_is_refused_by_name(name):
    def renamed(content, old):
        return content.replace(old.encode(), name.encode())

    page = story()
    refusal = f"the feature '{name}' of webanno.custom.Event cannot be loaded"
    with pytest.raises(EcorefError, match=refusal):
        ecoref.Document.from_xmi(renamed(page.xmi, "comment"), renamed(page.types, "comment"))
    with pytest.raises(EcorefError, match=refusal):
        ecoref.Document.from_cas_json(page.cas.to_json().replace("comment", name))
    unused = renamed(page.types, "referenceRelation")  # of a type that has no annotation here
    assert ecoref.Document.from_xmi(page.xmi, unused).text == page.text


def test_a_zip_for_each_document_is_written_under_the_documents_name(tmp_path):
    for title in ("a.txt", "../../b.txt"):
        with zipfile.ZipFile(tmp_path / f"{title[-5]}.zip", "w") as archive:
            archive.writestr("anna.xmi", story(title=title).xmi)
            archive.writestr("TypeSystem.xml", story().types)
    ecoref.convert([tmp_path / "a.zip", tmp_path / "b.zip"], tmp_path / "out")
    names = sorted(path.name for path in (tmp_path / "out").iterdir())
    assert names == ["TypeSystem.xml", "_._.._b.txt.xmi", "a.txt.xmi"]


def test_a_users_type_system_beside_the_output_is_left_alone(tmp_path):
    story().save(tmp_path)
    ecoref.write([rich()], tmp_path / "ours.xmi")
    assert (tmp_path / "TypeSystem.xml").read_bytes() == story().types
    assert facts(next(ecoref.read(tmp_path / "ours.xmi"))) == facts(rich())


def test_a_zip_writes_nothing_whatever_its_names(tmp_path):
    (tmp_path / "in").mkdir()
    with zipfile.ZipFile(tmp_path / "in" / "a.zip", "w") as archive:
        for name in ("../up.xmi", "/root.xmi", "..\\back.xmi"):
            archive.writestr(name, rich().to_xmi())
    ecoref.convert(tmp_path / "in" / "a.zip", tmp_path / "out")
    written = sorted(str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.xmi"))
    assert written == ["out/root.xmi"]


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_UNPACKED_BYTES"])
def test_a_zip_does_not_unpack_past_the_limit(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 2**20)
    with zipfile.ZipFile(tmp_path / "inner.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.bin", bytes(2**20 + 1 if limit == "MAX_FILE_BYTES" else 600_000))
    with zipfile.ZipFile(tmp_path / "outer.zip", "w") as archive:
        for name in ("a.zip", "b.zip"):
            archive.write(tmp_path / "inner.zip", name)
    with pytest.raises(EcorefError, match="limit of 1 MiB"):
        list(ecoref.read(tmp_path / "outer.zip"))


@needs_uima
def test_uima_loads_our_files_strictly_and_finds_the_right_words(tmp_path, toy_model):
    source = story(linked=False).save(tmp_path / "theirs")
    ecoref.annotate(source, tmp_path / "mapped", model=toy_model, layers=LayerMap.parse(MAP))
    ecoref.annotate([rich(), *toy_corpus(1)], tmp_path / "ours", model=toy_model)
    ecoref.write([rich().with_chains()], tmp_path / "chains")
    paths = [
        source,
        *(tmp_path / name for name in ("mapped/story.xmi", "ours/d.xmi", "chains/d.xmi", "ours/toy0.xmi")),
    ]
    before, after, ours, chains, _ = load_in_uima(
        *((path.with_name("TypeSystem.xml"), path) for path in paths)
    )
    assert before <= after and sum(after.values()) > sum(before.values())

    def words(counts, name):
        return sorted(text.partition(":")[2] for _, kind, text in counts.elements() if kind.endswith(name))

    assert words(ours, ".EventMention") == ["died", "died", "wept"]
    assert words(ours, ".Argument") == ["He", "today", "𝒦im"]
    assert words(chains, ".CoreferenceLink") == ["died", "died"]
    assert words(after, ".Event") == ["arrest", "arrested", "arrested", "died"]


@needs_shared
@needs_uima
def test_meantime_converted_stripped_and_annotated_again_loads_in_uima(tmp_path, toy_model):
    gold = list(ecoref.read(CORPORA / "meantime"))[::4]
    ecoref.write(gold, tmp_path / "gold")
    converted = list(ecoref.read(tmp_path / "gold"))
    assert sorted(map(facts, converted), key=str) == sorted(map(facts, gold), key=str)
    hidden = [Layer.COREFERENCE, *ecoref.ATTRIBUTE_LAYERS.values()]
    ecoref.write([document.without(hidden) for document in converted], tmp_path / "bare")
    assert all(max(map(len, triggers_by_event(d)), default=1) == 1 for d in ecoref.read(tmp_path / "bare"))
    ecoref.annotate(tmp_path / "bare", tmp_path / "again", model=toy_model)
    paths = [path for name in ("gold", "bare", "again") for path in sorted((tmp_path / name).glob("*.xmi"))]
    loaded = load_in_uima(*((path.with_name("TypeSystem.xml"), path) for path in paths))
    size = len(gold)
    assert all(
        bare <= other for place, bare in enumerate(loaded[size:-size]) for other in loaded[place::size]
    )
    links = [sum(n for (_, kind, _), n in each.items() if kind == Layer.COREFERENCE) for each in loaded]
    assert sum(links[:size]) and sum(links[-size:]) and not sum(links[size:-size])
