"""Entity coreference among arguments, good enough to compare them: names, aliases, shared heads and pronouns."""

from dataclasses import replace

from ecoref import Argument, Document, Layer
from ecoref_english import DATA_VERSION, syntax, wordnet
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
_LOOKS_BACK = 70  # tokens, for a pronoun's antecedent


class Entities:
    """Gives arguments that refer to one entity the same id."""

    version = DATA_VERSION
    requires = syntax.TAGGED_MENTIONS
    provides = (Layer.ENTITIES,)

    def process(self, document: Document) -> Document:
        keys, ids = document.analysis(EntityKeys), dict[str, str]()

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
        self._names: dict[int, tuple[str, ...]] = {}
        for sentence in tree.sentences:
            run: list[int] = []
            for word in (*sentence, None):
                if word is not None and tree.tags[word].startswith("NNP"):
                    run.append(word)
                elif run:
                    parts = [tree.words[w].replace(".", "") for w in run]
                    self._names |= dict.fromkeys(
                        run, tuple(p for p in parts if p not in _LEGAL_FORMS) or tuple(parts)
                    )
                    run = []
        # A short name stands for the first longer one that ends with it, begins with it or has it as initials.
        longer = [name for name in dict.fromkeys(self._names.values()) if len(name) > 1][::-1]
        self._aliases = {name[:1]: name[-2:] for name in longer} | {name[-1:]: name[-2:] for name in longer}
        self._aliases |= {("".join(part[:1] for part in name),): name[-2:] for name in longer}
        self._known: dict[int, str] = {}

    def of(self, word: int) -> str:
        if word not in self._known:
            self._known[word] = self._key(word)
        return self._known[word]

    def _key(self, word: int) -> str:
        tree = self._tree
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
            if tree.is_noun(word) and tree.relations[word] != "compound" and _agrees(tree, word, kind)
        ]
        return next(
            (word for word in agreeing if tree.relations[word] in SUBJECTS), next(iter(agreeing), None)
        )


def _agrees(tree: Tree, noun: int, kind: str) -> bool:
    category, is_plural = wordnet.first_category(tree.lemmas[noun], "n"), tree.tags[noun].endswith("S")
    if kind == "plural":
        return is_plural or category == "group"
    if is_plural or category == "time":
        return False
    if tree.tags[noun] == "NNP":
        return kind == "thing" or category not in ("location", "group")
    return (category == "person") == (kind == "person")
