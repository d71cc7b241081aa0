"""Made-up documents, for trying a plugin where no corpus is at hand. Scores on them say nothing of real text."""

import random
from dataclasses import replace

from ecoref.view.document import Document
from ecoref.view.layers import ATTRIBUTES, Layer
from ecoref.view.mention import Argument, Mention

# Type, subtype, the verb, the noun, and to whom or what.
_KINDS = (
    ("Conflict", "Attack", "attacked", "attack", "A convoy"),
    ("Justice", "Arrest-Jail", "arrested", "arrest", "A banker"),
    ("Contact", "Meet", "visited", "visit", "A school"),
    ("Life", "Injure", "injured", "injury", "A driver"),
)
# The words before the verb and after the noun, and the four attributes.
_MOODS = (
    ("was", "was confirmed", "POSITIVE", "ASSERTED", "SPECIFIC", "PAST"),
    ("was not", "never happened", "NEGATIVE", "ASSERTED", "SPECIFIC", "PAST"),
    ("may be", "is expected", "POSITIVE", "OTHER", "SPECIFIC", "FUTURE"),
    ("is usually", "is routine", "POSITIVE", "ASSERTED", "GENERIC", "PRESENT"),
)
_PLACES = ("Lyon", "Oslo", "Porto", "Quito")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


def sample_corpus(size: int = 60, seed: int = 0) -> list[Document]:
    """Short reports with mentions, types, arguments, attributes and coreference.

    Each has several events of one subtype. Most sentences name their event's place, which is an argument,
    and its weekday, which is not annotated: so a new feature has something to find.
    """
    chance = random.Random(seed)
    return [_report(f"sample-{seed}-{number}", chance) for number in range(size)]


def _report(name: str, chance: random.Random) -> Document:
    main, other = chance.sample(_KINDS, 2)
    events = [
        (f"v{number}", kind, chance.choices(_MOODS, (7, 1, 1, 1))[0], chance.choice(_PLACES), day)
        for number, (kind, day) in enumerate(
            zip((main, main, main, other), chance.sample(_DAYS, 4), strict=True)
        )
    ]
    told = [event for place, event in enumerate(events) for _ in range(chance.randint(1 + (place == 0), 3))]
    chance.shuffle(told)
    text, mentions = f"Report {name}.", []
    for event, (kind, subtype, verb, noun, patient), (auxiliary, verdict, *attributes), place, day in told:
        is_verb = chance.random() < 0.5
        text += f" {patient} {auxiliary} " if is_verb else " The "
        begin, arguments = len(text), []
        text += verb if is_verb else noun
        end = len(text)
        if chance.random() < 0.7:
            text += f" in {place}"
            arguments.append(Argument("Place", len(text) - len(place), len(text)))
        text += f" on {day}" * (chance.random() < 0.85) + f" {verdict}" * (not is_verb) + "."
        mention = Mention(begin, end, kind, subtype, arguments=tuple(arguments), event=event)
        mentions.append(replace(mention, **dict(zip(ATTRIBUTES, attributes, strict=True))))  # type: ignore[arg-type]
    return Document(name, text, mentions, date="2020-03-07", language="en")


def awkward_documents() -> list[Document]:
    """What real corpora hold now and then. Each id says what is odd, for messages."""

    def document(name: str, text: str, *spans: tuple[int, int]) -> Document:
        mentions = [Mention(begin, end, event="v1") for begin, end in spans]
        return Document(name, text, mentions, complete=frozenset({Layer.MENTIONS}))

    return [
        document("an empty text", ""),
        document("a text with no mentions", "Nothing to report."),
        document("a text of one word", "Fire", (0, 4)),
        document("mentions with no type or argument", "A raid began. The raid ended.", (2, 6), (18, 22)),
        document("two mentions on one span", "He was shot.", (7, 11), (7, 11)),
        document(
            "a trigger of two words, and one inside a word", "They set off a counterattack", (5, 12), (22, 28)
        ),
        document("an emoji, markup and odd spaces", '😀 <b>&"raid"\r\n\r\n\tA\xa0raid', (7, 11), (19, 23)),
        document("../../an id like a path", "A raid began.", (2, 6)),
    ]
