"""Each format gives back all that it claims to hold, and a second trip changes nothing."""

import csv
import json
import re
from collections import Counter
from dataclasses import replace
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import ecoref
from ecoref_formats.labels import realis_of
from properties.documents import documents

REGISTRY = ecoref.Registry()
OUTPUTS = {"jsonl": "a.jsonl", "xmi": "a", "brat": "a", "tbf": "a", "conll": "a.conll", "inception": "a.zip"}
few = settings(max_examples=40)


def through(format, document):
    with TemporaryDirectory() as folder:
        path = Path(folder, OUTPUTS[format])
        ecoref.write([document], path, to_format=format, registry=REGISTRY)
        (back,) = ecoref.read(path, registry=REGISTRY)
        return back


def saved(name, document):
    with TemporaryDirectory() as folder:
        ecoref.write([document], Path(folder, name), registry=REGISTRY)
        return Path(folder, name).read_bytes().decode("utf-8-sig")


def events(document, describe):
    """Whatever their names."""
    return Counter(frozenset(Counter(map(describe, event.mentions)).items()) for event in document.events)


def whole(mention):
    arguments = tuple((a.role, a.begin, a.end, a.value) for a in mention.arguments)
    return mention.span, mention.type, mention.subtype, tuple(mention.attributes.items()), arguments


def entities(document):
    """The sets of two or more spans that name one thing."""
    spans = {}
    for argument in (a for mention in document.mentions for a in mention.arguments if a.entity):
        spans.setdefault(argument.entity, set()).add((argument.begin, argument.end))
    return Counter(frozenset(each) for each in spans.values() if len(each) > 1)


def test_every_format_that_is_read_and_written_is_here():
    assert REGISTRY.all("reader").keys() & REGISTRY.all("writer").keys() == OUTPUTS.keys()


@pytest.mark.parametrize("format", ["jsonl", "xmi", "brat", "inception"])
@few
@given(document=documents())
def test_formats_that_hold_every_event_layer(format, document):
    back = through(format, document)
    assert (back.id, back.text) == (document.id, document.text)
    assert events(back, whole) == events(document, whole)
    assert entities(back) == entities(document)
    assert events(through(format, back), whole) == events(back, whole)


@few
@given(documents())
def test_tbf(document):
    def nugget(mention):
        return mention.span, mention.type, mention.subtype, realis_of(mention)

    back = through("tbf", document)
    assert (back.text, events(back, nugget)) == (document.text, events(document, nugget))


@few
@given(documents())
def test_conll(document):
    def place(mention):  # columns keep no spacing
        return tuple(len("".join(mention.document.text[:offset].split())) for offset in mention.span)

    document = replace(
        document, mentions=[*{mention.span: mention for mention in document.mentions}.values()]
    )
    pairs = ((a, b) for event in document.events for a in event.mentions for b in event.mentions)
    assume(not any(a.begin < b.begin < a.end < b.end for a, b in pairs))
    back = through("conll", document)
    assert (back.id, back.digest) == (document.id, document.digest)
    assert events(back, place) == events(document, place)


@few
@given(documents())
def test_csv_and_html_have_every_mention(document):
    rows = csv.DictReader(saved("a.csv", document).splitlines())
    assert [(int(row["begin"]), int(row["end"])) for row in rows] == [m.span for m in document.mentions]
    text = re.search(r'<div class="text".*?>(.*?)</div>', saved("a.html", document), re.S)[1]
    assert unescape(re.sub("<[^>]*>", "", text)).split() == document.text.split()
    assert set(re.findall(r'data-mention="(\d+)"', text)) == {str(m.index) for m in document.mentions}


# Formats that are only read are written here, as their specifications say.
word_lists = st.lists(st.text("a😀\\_|*[;#-", min_size=1, max_size=3), min_size=1, max_size=6)


def read(name, content, **options):
    with TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content.encode())
        return next(ecoref.read(Path(folder, name), registry=REGISTRY, **options))


def ranges(words):
    return st.lists(st.integers(0, len(words)), min_size=2, max_size=2, unique=True).map(sorted)


@few
@given(word_lists, st.data())
def test_webanno_tsv(words, data):
    labels = st.text("a1\\_|*[];->\t\n", min_size=1, max_size=4)
    spans = data.draw(st.lists(st.tuples(ranges(words), labels), max_size=4))
    lines = [
        "#FORMAT=WebAnno TSV 3.3",
        "#T_SP=my.Event|kind",
        "",
        "",
        "#Text=" + " ".join(words).replace("\\", "\\\\"),
    ]

    def escaped(label):
        return re.sub(r"[\\\[\]|_;*]|->", r"\\\g<0>", label).replace("\t", "\\t").replace("\n", "\\n")

    begin = 0
    for place, word in enumerate(words):
        end = begin + len(word.encode("utf-16-le")) // 2
        stack = [f"{escaped(label)}[{n}]" for n, ((a, b), label) in enumerate(spans, 1) if a <= place < b]
        lines.append(f"1-{place + 1}\t{begin}-{end}\t{word}\t{'|'.join(stack) or '_'}\t")
        begin = end + 1
    layers = ecoref.LayerMap.parse('mentions = { layer = "my.Event", type = "kind" }')
    document = read("a.tsv", "\n".join(lines), layers=layers)
    assert [token.text for token in document.tokens] == words
    assert Counter((m.trigger, m.type) for m in document.mentions) == Counter(
        (" ".join(words[a:b]), label) for (a, b), label in spans
    )


@few
@given(st.lists(word_lists, min_size=1, max_size=3), st.data())
def test_maven_ere(sentences, data):
    found = [{"sent_id": n, "offset": data.draw(ranges(words))} for n, words in enumerate(sentences)]
    record = {"id": "d", "tokens": sentences, "events": [{"id": "v", "mention": found}]}
    (event,) = read("a.jsonl", json.dumps(record)).events
    assert [m.trigger for m in event.mentions] == [
        " ".join(sentences[each["sent_id"]][slice(*each["offset"])]) for each in found
    ]
