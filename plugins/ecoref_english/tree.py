"""A document's dependency trees, and the questions that features ask of them. Words are known by position."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, wraps
from typing import Any, TypeVar, TypeVarTuple

from ecoref import Document, EcorefError, Mention
from ecoref_english import parser, syntax
from ecoref_english.wordlists import fold

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

ROOT = parser.ROOT
EDGE = "<edge>"  # what lies beyond a sentence
SUBJECTS = ("nsubj", "nsubj:pass")
_UNASKED: Any = object()
_LONGEST = 120  # tokens parsed as one sentence, so that a text with no full stop stays linear
_APART = frozenset({"advcl", "acl:relcl", "parataxis", "ccomp", "punct"})
_CONTENT = ("NN", "VB", "JJ", "CD")
_NOT_CONTENT = frozenset({"be", "have", "do", "say", "get", "other", "such", "more", "many"})


def per_tree(question: "Callable[[Tree, *Arguments], T]") -> "Callable[[Tree, *Arguments], T]":
    """Answers a question once for each tree and arguments. Callers share the answer, and must not change it."""
    name = f"{question.__module__}.{question.__qualname__}"

    @wraps(question)
    def remembered(tree: "Tree", *arguments: *Arguments) -> T:
        answers = tree.answers[name]
        answer: T = answers.get(arguments, _UNASKED)
        if answer is _UNASKED:
            answer = answers[arguments] = question(tree, *arguments)
        return answer

    return remembered


class Tree:
    """Get one with `tree_of` or `trees_of`, which parse each document once."""

    def __init__(self, document: Document) -> None:
        self.tokens = tokens = document.tokens
        self.words = [fold(token.text) for token in tokens]
        self.lemmas = [fold(token.lemma) for token in tokens]
        self.tags = [token.tag for token in tokens]
        self.sentences = [
            sentence[start : start + _LONGEST]
            for sentence in syntax.sentence_ranges(document)
            for start in range(0, len(sentence), _LONGEST)
        ]
        self.sentence_of = [sentence for sentence in self.sentences for _ in sentence]
        self.is_parsed = False
        self.answers = defaultdict[str, dict[Hashable, Any]](dict)

    def set_arcs(self, heads: list[int], relations: list[str]) -> None:
        """`heads` count from the start of each sentence."""
        pairs = zip(heads, self.sentence_of, strict=True)
        self.heads = [ROOT if head == ROOT else sentence.start + head for head, sentence in pairs]
        self.relations = relations
        self.children: list[list[int]] = [[] for _ in heads]
        self.markers = [""] * len(heads)  # each phrase's preposition, subordinator or possessive ending
        for dependent, head in enumerate(self.heads):
            if head != ROOT:
                self.children[head].append(dependent)
                if relations[dependent] in ("case", "mark") and not self.markers[head]:
                    self.markers[head] = self.words[dependent]
        self.is_parsed = True

    def dependents(self, word: int, *relations: str) -> list[int]:
        found = []
        for child in self.children[word]:  # with so few, a comprehension takes twice as long
            if self.relations[child] in relations:
                found.append(child)
        return found

    def ancestors(self, word: int) -> Iterator[int]:
        while (word := self.heads[word]) != ROOT:
            yield word

    def word_at(self, word: int, offset: int) -> str:
        return self.words[word + offset] if word + offset in self.sentence_of[word] else EDGE

    def is_noun(self, word: int) -> bool:
        return self.tags[word][:2] == "NN"

    def is_verb(self, word: int) -> bool:
        return self.tags[word][:2] == "VB"

    def is_passive(self, word: int) -> bool:
        if self.tags[word] != "VBN":
            return False
        auxiliaries = {self.lemmas[child] for child in self.dependents(word, "aux", "aux:pass")}
        return "have" not in auxiliaries or bool(auxiliaries & {"be", "get"})

    @per_tree
    def subject(self, word: int) -> int | None:
        """The subject, also where it is shared with another verb, or stands outside a relative clause."""
        relation, head = self.relations[word], self.heads[word]
        if own := self.dependents(word, *SUBJECTS):
            return (
                head
                if relation == "acl:relcl" and self.tags[own[0]] in ("WDT", "WP") and head != ROOT
                else own[0]
            )
        if head == ROOT:
            return None
        if relation in ("acl", "acl:relcl", "amod"):
            return head
        if relation == "xcomp" and (objects := self.dependents(head, "obj", "iobj")):
            return objects[0]
        return self.subject(head) if relation in ("conj", "xcomp", "advcl") else None

    def phrase(self, word: int, depth: int = 3) -> list[int]:
        """A word and those below it, down to `depth`, without the clauses that stand on their own."""
        found = [word]
        for child in self._parts[word] if depth else ():
            found += self.phrase(child, depth - 1) if depth > 1 and self._parts[child] else (child,)
        return found

    @cached_property
    def _parts(self) -> list[list[int]]:
        is_part = [
            relation not in _APART and not (relation == "conj" and tag.startswith("VB"))
            for relation, tag in zip(self.relations, self.tags, strict=True)
        ]
        return [own and [child for child in own if is_part[child]] for own in self.children]

    @cached_property
    def content(self) -> list[str]:
        """Each word's lemma if it says something about the subject matter, else ""."""
        pairs = zip(self.lemmas, self.tags, strict=True)
        return [
            lemma if tag.startswith(_CONTENT) and lemma not in _NOT_CONTENT else "" for lemma, tag in pairs
        ]

    @cached_property
    def in_quotes(self) -> list[bool]:
        inside = []
        for sentence in self.sentences:
            is_open = False
            for word in sentence:
                is_open ^= self.words[word] in ('"', "``", "''")
                inside.append(is_open)
        return inside

    def in_headline(self, word: int) -> bool:
        """Whether its sentence comes early and has no full stop."""
        sentence = self.sentence_of[word]
        return (
            sentence in self.sentences[:3]
            and "." not in self.tags[max(sentence.start, sentence.stop - 2) : sentence.stop]
        )


def tree_of(document: Document) -> Tree:
    tree = document.analysis(Tree)
    return tree if tree.is_parsed else trees_of([document])[0]


def trees_of(documents: Sequence[Document]) -> list[Tree]:
    """Parsing many documents together is several times faster."""
    trees = [document.analysis(Tree) for document in documents]
    if new := [tree for tree in dict.fromkeys(trees) if not tree.is_parsed]:
        sentences = [(t.words[s.start : s.stop], t.tags[s.start : s.stop]) for t in new for s in t.sentences]
        (heads, relations), stop = parser.parse(sentences), 0
        for tree in new:
            start, stop = stop, stop + len(tree.words)
            tree.set_arcs(heads[start:stop], relations[start:stop])
    return trees


def located_head(mention: Mention) -> tuple[Tree, int]:
    """The tree, and the trigger's head in it. A trigger that no token overlaps takes the nearest token."""
    tree = tree_of(mention.document)
    return tree, _head_in(tree, mention)


def _head_in(tree: Tree, mention: Mention) -> int:
    if len(positions := mention.positions) == 1:
        return positions.start
    if not tree.tokens:
        raise EcorefError(f"it has a mention at {mention.begin}-{mention.end}, but no words")
    position = syntax.head_position(mention)
    return min(positions.start, len(tree.tokens) - 1) if position is None else position


Head = tuple[Mention, Tree, int]


def located_heads(documents: Sequence[Document]) -> list[Head]:
    """Of all the mentions, in order."""
    pairs = zip(documents, trees_of(documents), strict=True)
    return [(m, tree, _head_in(tree, m)) for document, tree in pairs for m in document.mentions]
