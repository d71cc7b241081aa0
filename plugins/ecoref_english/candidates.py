"""Which words might be a trigger's arguments, what there is to know about each, and their phrases."""

from itertools import groupby

from ecoref_english import wordnet
from ecoref_english.times import time_words
from ecoref_english.tree import ROOT, SUBJECTS, Tree

_NOMINAL = ("NN", "PRP", "CD", "$")
_INSIDE_A_PHRASE = ("compound", "flat", "nummod", "fixed", "amod", "det")
_ENDS_A_PHRASE = frozenset({"NN", "NNS", "NNP", "NNPS", "PRP"})
_LONGEST_PATH = 4


def candidates(tree: Tree, trigger: int) -> dict[int, dict[str, str]]:
    """The features of each nominal that is near the trigger in the tree or, since trees err, in the sentence."""
    subject, paths, neighbours = tree.subject(trigger), _paths(tree, trigger), _neighbours(tree, trigger)
    voice = "passive" if tree.is_passive(trigger) else tree.tags[trigger][:2]
    frame = " ".join(
        sorted({tree.relations[c] for c in tree.dependents(trigger, *SUBJECTS, "obj", "ccomp", "xcomp")})
    )
    predicate = tree.lemmas[trigger]
    category = wordnet.first_category(predicate, wordnet.part_of_speech(tree.tags[trigger]))
    found = {}
    for word in sorted({*paths, *neighbours}):
        steps, rank = paths.get(word, ("far",) * _LONGEST_PATH), neighbours.get(word, 9)
        is_own = tree.heads[word] == trigger or tree.relations[word] not in _INSIDE_A_PHRASE or abs(rank) < 9
        if word != subject and not (is_own and _is_nominal(tree, word)):
            continue
        path, marker, side = " ".join(steps), tree.markers[word], "<" if word < trigger else ">"
        role = "subject" if word == subject else path if len(steps) < 3 else "far"
        kind = (
            "time"
            if word in time_words(tree)
            else wordnet.first_category(tree.lemmas[word], "n") or tree.tags[word]
        )
        between = _between(tree, word, trigger)
        found[word] = {
            "path": f"{path} {voice}",
            "path+marker": f"{path} {marker}",
            "role+frame": f"{role} {voice} {frame}",
            "role+kind": f"{role} {marker} {kind}",
            "role+predicate": f"{role} {marker} {predicate} {voice}",
            "role+category": f"{role} {marker} {category} {voice}",
            "role+governor": f"{role} {tree.lemmas[tree.heads[trigger]] if steps[0][0] == '^' else ''}",
            "word": f"{marker} {tree.lemmas[word]}",
            "kind": f"{kind} {tree.tags[word]} {marker}",
            "rank": f"{rank} {voice} {marker} {tree.relations[word]}",
            "between": f"{side} {between} {voice}",
            "between+kind": f"{side} {between[:12]} {kind}",
            "predicate": f"{predicate} {rank} {marker} {voice}",
        }
    return found


def _is_nominal(tree: Tree, word: int) -> bool:
    is_core = tree.relations[word] in (*SUBJECTS, "obj") and tree.tags[word][0] != "W"
    return is_core or tree.tags[word].startswith(_NOMINAL) or word in time_words(tree)


def _neighbours(tree: Tree, trigger: int) -> dict[int, int]:
    """The nearest ends of noun phrases, numbered outwards from the trigger; and as -8, the sentence's first."""
    ends = [
        word
        for word in tree.sentence_of[trigger]
        if tree.tags[word] in _ENDS_A_PHRASE
        and word != trigger
        and not tree.tag_at(word, 1).startswith(("NN", "HYPH"))
    ]
    before, after = [word for word in ends if word < trigger], [word for word in ends if word > trigger]
    ranks = {word: -rank for rank, word in enumerate(before[::-1][:2], 1)} | {
        word: rank for rank, word in enumerate(after[:3], 1)
    }
    return dict.fromkeys(before[:1], -8) | ranks


def _between(tree: Tree, one: int, other: int) -> str:
    """The prepositions, commas, verbs and nouns that part two words, in short."""
    words = range(min(one, other) + 1, max(one, other))
    marks = [tree.words[w] if tree.tags[w] in ("IN", "TO", ",", "CC") else tree.tags[w][0] for w in words]
    short = [mark for mark, _ in groupby(mark for mark in marks if mark not in "DJRCH`'$-")]
    return " ".join(short) if len(short) < 5 else f"{short[0]} ... {short[-1]}"


def _paths(tree: Tree, trigger: int) -> dict[int, tuple[str, ...]]:
    """The steps to each word that is near enough: "^nsubj" goes up, and "nsubj" down."""
    paths: dict[int, tuple[str, ...]] = {trigger: ()}
    for word in (queue := [trigger]):
        steps = [
            (child, tree.relations[child])
            for child in tree.children[word]
            if tree.tags[child][0] in "NPCJV$RD"
        ]
        steps += [] if tree.heads[word] == ROOT else [(tree.heads[word], "^" + tree.relations[word])]
        for other, step in steps:
            # Far from the trigger, only a subject is likely to be shared.
            if other not in paths and (len(paths[word]) < _LONGEST_PATH - 1 or step.startswith("nsubj")):
                paths[other] = (*paths[word], step)
                queue += [other] if len(paths[other]) < _LONGEST_PATH else []
    del paths[trigger]
    return paths


def noun_phrase(tree: Tree, word: int, trigger: range) -> range:
    """The noun phrase that a word heads, up to any clause or comma, and on the word's side of the trigger."""
    inside = set(_parts(tree, word)) - set(trigger)
    sentence, start, stop = tree.sentence_of[word], word, word

    def takes(other: int, beside: int) -> bool:
        # Nouns side by side belong together, whatever the tree says: "the insurance firm AIG".
        is_run = other in sentence and other not in trigger and _runs_on(tree, min(other, beside))
        return other in inside or is_run

    while takes(start - 1, start):
        start -= 1
    while takes(stop + 1, stop):
        stop += 1
    while stop > word and not tree.tags[stop].startswith((*_NOMINAL, "JJ", "RB")):
        stop -= 1
    while start < word and tree.tags[start] in ("HYPH", "CC", "POS", "IN"):
        start += 1
    return range(start, stop + 1)


def _runs_on(tree: Tree, first: int) -> bool:
    is_modifier = tree.tags[first] in ("NN", "NNP", "NNPS", "JJ", "DT", "CD")
    return (
        is_modifier
        and tree.is_noun(first + 1)
        and (first in time_words(tree)) == (first + 1 in time_words(tree))
    )


def _parts(tree: Tree, word: int, is_top: bool = True) -> list[int]:
    found = [word]
    for child in tree.children[word]:
        relation = tree.relations[child]
        is_part = relation in (*_INSIDE_A_PHRASE, "nmod:poss") or tree.tags[child] == "HYPH"
        is_part |= (
            relation in ("conj", "nmod") and not tree.is_verb(child) and tree.markers[child] in ("", "of")
        )
        if is_part or (relation in ("case", "cc", "advmod") and not is_top):
            found += _parts(tree, child, is_top=False)
    return found
