"""What a trigger stands under: negation, modals, conditions and embedding predicates."""

from typing import NamedTuple

from ecoref_boost.cues import CUES, EMBEDDING
from ecoref_english.tree import ROOT, Tree, per_tree

# Through these, a governor's negation or modality reaches its dependent.
_TRANSPARENT = ("xcomp", "ccomp", "obj", "acl", "nmod", "obl", "nsubj:pass", "nsubj", "csubj", "compound")
_DEPTH = 3


class Level(NamedTuple):
    """A word on the way from a trigger up to the root, and what stands on it."""

    word: int
    lemma: str
    link: str  # how the level below hangs from it: "xcomp to", "nmod of"; "" for the trigger
    kind: str  # its class as an embedding predicate
    is_negated: bool
    modal: str
    is_conditional: bool
    verb_group: str


def levels(tree: Tree, word: int) -> list[Level]:
    """The trigger, then each governor whose scope it is in."""
    found = [level_of(tree, word)]
    while len(found) <= _DEPTH:
        word = _first_conjunct(tree, word)
        head, relation, marker = tree.heads[word], tree.relations[word], tree.markers[word]
        is_embedded = relation in _TRANSPARENT or (
            relation == "advcl" and marker in ("to", "from", "in", "of", "on", "for")
        )
        if head == ROOT or not is_embedded:
            break
        found.append(level_of(tree, head, f"{relation} {marker}".strip(), word))
        word = head
    return found


def _first_conjunct(tree: Tree, word: int) -> int:
    """In "will not buy or lease", the second verb shares all that the first has."""
    shares = tree.relations[word] == "conj" and not tree.dependents(word, "nsubj", "nsubj:pass", "aux")
    return tree.heads[word] if shares and tree.heads[word] != ROOT else word


def level_of(tree: Tree, word: int, link: str = "", below: int = ROOT) -> Level:
    negations, modal, is_conditional, verb_group = _attached(tree, word)
    # A negation on the level below is counted there: "no injuries were reported" has one, not two.
    is_negated = len(negations) > (below in negations) or _negates(
        tree, max(word - 1, tree.sentence_of[word].start)
    )
    return Level(
        word, tree.lemmas[word], link, _kind(tree, word, link), is_negated, modal, is_conditional, verb_group
    )


@per_tree
def _attached(tree: Tree, word: int) -> tuple[list[int], str, bool, str]:
    """A word's negations, its modal, whether it is in a condition, and its verb group."""
    own, tags, lemmas = tree.children[word], tree.tags, tree.lemmas
    if (first := _first_conjunct(tree, word)) != word and not any(
        tree.words[child] == "but" for child in own
    ):
        own = sorted(own + [child for child in tree.children[first] if child < first])
    negations, modal, is_conditional, group = [], "", False, []
    for child in own:
        tag = tags[child]
        if tag == "MD":
            modal = modal or lemmas[child]
        if child < word and tag in ("MD", "TO"):
            group.append(lemmas[child])
        elif child < word and tree.relations[child] in ("aux", "aux:pass", "cop"):
            group.append(f"{lemmas[child]}/{tag}")
        if _negates(tree, child):
            negations.append(child)
        is_conditional |= tree.words[child] in CUES["conditional"]
    return negations, modal, is_conditional, " ".join([*group, "NN" if tree.is_noun(word) else tags[word]])


def _kind(tree: Tree, word: int, link: str) -> str:
    """The class of a predicate, if it holds for what hangs from it by `link`.

    To decline to comment denies the comment, and to decline in value denies nothing.
    """
    kind = EMBEDDING.get(tree.lemmas[word], "")
    if kind not in ("fail", "prevent"):
        return kind
    if kind == "fail":
        return kind if link.startswith(("xcomp", "acl", "advcl to")) else ""
    # A headline drops the auxiliary: "Flight delayed".
    is_passive = (
        link == "nsubj" and tree.tags[word] in ("VBD", "VBN") and not tree.dependents(word, "obj", "xcomp")
    )
    is_affected = link.startswith(
        ("obj", "nsubj:pass", "xcomp", "advcl from", "compound", "nmod of", "nmod in")
    )
    return kind if is_affected or is_passive else ""


def _negates(tree: Tree, word: int) -> bool:
    if tree.words[word] in CUES["negation"]:
        return tree.word_at(word, 1) not in ("only", "just", "doubt", "less", "more", "matter")
    # "no longer sells", "no one died", "suffered no injuries"
    if tree.relations[word] in ("advmod", "nsubj", "nsubj:pass", "obj"):
        for child in tree.children[word]:
            if tree.words[child] in ("no", "neither") and _negates(tree, child):
                return True
    return False


def is_denied(chain: list[Level]) -> bool:
    """Whether the wording says that the event did not happen. Two denials cancel: "did not fail to"."""
    denied = chain[0].is_negated
    for level in chain[1:]:
        if (
            level.link.startswith("nsubj")
            and level.kind not in ("fail", "prevent")
            and level.lemma not in ("be", "occur", "report")
        ):
            break
        if level.kind in ("fail", "prevent"):
            denied ^= not level.is_negated
        elif level.kind in ("intend", "desire") and level.link.startswith("acl"):
            continue  # a plan shares the fate of what it plans
        elif level.kind in ("succeed", "evidence", "intend", "desire") or level.lemma in (
            "be",
            "have",
            "make",
            "occur",
        ):
            denied ^= level.is_negated
        else:
            break
    return denied
