"""Entity coreference among arguments, good enough to compare them: names, aliases, shared heads and pronouns."""

from dataclasses import replace
from itertools import chain, groupby

from ecoref import Argument, Document, Layer
from ecoref_english import DATA_VERSION, syntax, upstream, wordnet
from ecoref_english.tree import SUBJECTS, Tree, tree_of

_PRONOUNS = {
    **dict.fromkeys(("he", "him", "his", "himself", "she", "her", "herself"), "person"),
    **dict.fromkeys(("it", "its", "itself"), "thing"),
    **dict.fromkeys(("they", "them", "their", "themselves"), "plural"),
}
_SPEAKERS = {"i": "i", "me": "i", "my": "i", "we": "we", "us": "we", "our": "we"}
_LEGAL_FORMS = frozenset({"inc", "corp", "corporation", "co", "ltd", "llc", "plc", "ag", "jr", "sr"})
_TELLS_APART = frozenset(
    {"another", "other", "first", "second", "third", "previous", "former", "new", "earlier"}
)
# Kinds of named entity, as CoNLL, OntoNotes and DKPro call them.
_IS_PERSON = {"PER": True, "PERSON": True} | dict.fromkeys(
    ("ORG", "ORGANIZATION", "LOC", "LOCATION", "GPE", "FAC"), False
)
_NO_NAMES = frozenset({"CARDINAL", "DATE", "MONEY", "NUMBER", "ORDINAL", "PERCENT", "QUANTITY", "TIME"})
_LOOKS_BACK = 70  # tokens, for a pronoun's antecedent


class Entities:
    """Gives arguments that refer to one entity the same id.

    It goes by an earlier tool's DKPro named entities and entity chains, where the CAS has them.
    """

    version = DATA_VERSION
    requires = syntax.TAGGED_MENTIONS
    provides = (Layer.ENTITIES,)

    def process(self, document: Document) -> Document:
        # An analysis is shared with the feature sets, but sees no CAS.
        keys = EntityKeys(document) if document.origin.xmi else document.analysis(EntityKeys)
        ids: dict[str, str] = {}

        def identified(argument: Argument) -> Argument:
            positions = document.positions(argument.begin, argument.end)
            if argument.is_time or not positions:
                return argument
            key = keys.of(syntax.phrase_head(document, positions))
            return argument.changed(entity=ids.setdefault(key, f"e{len(ids) + 1}"))

        mentions = [m.changed(arguments=tuple(map(identified, m.arguments))) for m in document.mentions]
        return replace(document, mentions=mentions)


class EntityKeys:
    """A key for the phrase that each word heads. Phrases with one key corefer."""

    def __init__(self, document: Document) -> None:
        self._tree = tree = tree_of(document)
        given = {document.positions(*span): kind for span, kind in upstream.named_entities(document).items()}
        spans = (
            [span for span, kind in given.items() if kind not in _NO_NAMES] if given else _proper_nouns(tree)
        )
        self._names = {word: name for span in spans for name in [_name(tree, span)] for word in span}
        self._is_person = {
            word: _IS_PERSON[kind] for span, kind in given.items() if kind in _IS_PERSON for word in span
        }
        # A short name stands for the first longer one that ends with it, begins with it or has it as initials.
        longer = [name for name in dict.fromkeys(self._names.values()) if len(name) > 1][::-1]
        self._aliases = {name[:1]: name[-2:] for name in longer} | {name[-1:]: name[-2:] for name in longer}
        self._aliases |= {("".join(part[:1] for part in name),): name[-2:] for name in longer}
        chains = [[document.positions(*link) for link in links] for links in upstream.entity_chains(document)]
        self._has_chains = bool(chains)
        self._known = {
            syntax.phrase_head(document, link): f"chain {number}"
            for number, links in enumerate(chains)
            for link in links
            if link
        }

    def of(self, word: int) -> str:
        if word not in self._known:
            self._known[word] = self._key(word)
        return self._known[word]

    def _key(self, word: int) -> str:
        tree = self._tree
        if self._has_chains:  # what is in none of them stands alone
            return f"#{word}"
        if name := self._names.get(word):
            return " ".join(self._aliases.get(name, name[-2:]))  # the last two words, without titles
        if tree.tags[word].startswith("PRP"):
            antecedent = self._antecedent(word) if tree.words[word] in _PRONOUNS else None
            return _SPEAKERS.get(tree.words[word], f"#{word}") if antecedent is None else self.of(antecedent)
        if names := [other for other in tree.dependents(word, "appos") if other in self._names]:
            return self.of(names[0])
        contrasts = [tree.words[w] for w in tree.children[word] if tree.words[w] in _TELLS_APART]
        return " ".join([*contrasts, tree.words[word]]) if tree.is_noun(word) else f"#{word}"

    def _antecedent(self, pronoun: int) -> int | None:
        """The nearest subject that agrees, else the nearest noun that does."""
        tree, kind = self._tree, _PRONOUNS[self._tree.words[pronoun]]
        before = range(pronoun - 1, max(pronoun - _LOOKS_BACK, -1), -1)
        agreeing = [
            word
            for word in before
            if tree.is_noun(word) and tree.relations[word] != "compound" and self._agrees(word, kind)
        ]
        return next(
            (word for word in agreeing if tree.relations[word] in SUBJECTS), next(iter(agreeing), None)
        )

    def _agrees(self, noun: int, kind: str) -> bool:
        tree = self._tree
        if noun in self._is_person and kind != "plural":
            return self._is_person[noun] == (kind == "person")
        category, is_plural = wordnet.first_category(tree.lemmas[noun], "n"), tree.tags[noun].endswith("S")
        if kind == "plural":
            return is_plural or category == "group"
        if is_plural or category == "time":
            return False
        if tree.tags[noun] == "NNP":
            return kind == "thing" or category not in ("location", "group")
        return (category == "person") == (kind == "person")


def _proper_nouns(tree: Tree) -> list[range]:
    runs = (groupby(sentence, lambda word: tree.tags[word].startswith("NNP")) for sentence in tree.sentences)
    return [range(run[0], run[-1] + 1) for is_name, words in chain(*runs) if is_name and (run := list(words))]


def _name(tree: Tree, span: range) -> tuple[str, ...]:
    parts = [tree.words[word].replace(".", "") for word in span if tree.tags[word] not in ("DT", "POS")]
    return tuple(part for part in parts if part not in _LEGAL_FORMS) or tuple(parts)
