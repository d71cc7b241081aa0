"""Documents as hypothesis makes them: odd texts, with stacked, nested and crossing spans."""

from hypothesis import strategies as st

from ecoref import ATTRIBUTES, Argument, Document, Layer, Mention

WORDS = [
    "blast",
    "Blast",
    "a",
    "é",
    "😀",
    "#",
    "_",
    "*",
    "(1)",
    "a|b",
    "\\t",
    "<b>",
    "&amp;",
    '"',
    "=1",
    "T1",
    "@",
]
SPACES = [" ", " ", "", "  ", "\t", "\n", "\r\n", "\r", "\n\n", "\xa0", "\u2028"]
TYPES = [(None, None), ("Life", None), ("Life", "Die"), ("Justice", "Arrest-Jail"), ("Process_end", None)]
ROLES = ["Place", "Time-Within", "Arg1", ""]


@st.composite
def documents(draw):
    """Spans begin and end with a word, and arguments on one span may differ in entity and value."""
    text, words = draw(st.sampled_from(["", " ", "\r\n"])), []
    for word, space in draw(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(SPACES)), min_size=1)):
        words.append((len(text), len(text) + len(word)))
        text += word + space
    spans = st.lists(st.sampled_from(words), min_size=1, max_size=2).map(
        lambda two: (min(two)[0], max(two)[1])
    )
    arguments = st.builds(
        lambda role, span, entity, value: Argument(role, *span, entity, value),
        st.sampled_from(ROLES),
        spans,
        st.sampled_from([None, "e1", "e2"]),
        st.sampled_from([None, None, "2003-03-04", "two words"]),
    )
    mentions = st.builds(
        lambda span, types, **more: Mention(*span, *types, **more),
        spans,
        st.sampled_from(TYPES),
        arguments=st.lists(arguments, max_size=3).map(tuple),
        event=st.sampled_from("abc"),
        **{name: st.sampled_from([None, *values]) for name, values in ATTRIBUTES.items()},
    )
    size = draw(st.integers(0, 6))
    found = draw(st.lists(mentions, min_size=size, max_size=size))
    return Document(
        draw(st.sampled_from(["d", "é 1", "a.b"])), text, found, complete=frozenset({Layer.MENTIONS})
    )
