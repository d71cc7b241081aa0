"""Train the model of general roles on PropBank's verbs and nouns."""

from collections.abc import Sequence

from ecoref import save_data
from ecoref_english import roles
from ecoref_english.candidates import candidates
from ecoref_english.rebuild.compact import compact_maxent
from ecoref_english.rebuild.propbank import Sentence
from ecoref_english.times import time_words
from ecoref_english.tree import Tree

_OTHER = "other"  # manner, cause, extent and so on


def train_roles(propbank: Sequence[Sentence]) -> None:
    rows, labels = [], []
    for document, predicates in propbank:
        tree = Tree(document)
        for predicate in predicates:
            if tree.relations[predicate.position].startswith("aux"):
                continue
            gold = {head: role if role in roles.ROLES else _OTHER for role, head in predicate.roles}
            for word, row in candidates(tree, predicate.position).items():
                role = gold.get(word, roles.NONE)
                rows.append(row)
                # PropBank's times include "again" and "often", which place nothing.
                labels.append(roles.NONE if role == "ARGM-TMP" and word not in time_words(tree) else role)
    with roles.MODEL.open("wb") as stream:
        save_data(compact_maxent(rows, labels, c=0.7, fewest=3), stream)
