"""Train the model of general roles on PropBank's verbs and nouns."""

from collections.abc import Sequence

import numpy as np

from ecoref import save_data
from ecoref_english import roles
from ecoref_english.candidates import candidates
from ecoref_english.keyed import KeyedMaxEnt
from ecoref_english.rebuild.propbank import Sentence
from ecoref_english.times import time_words
from ecoref_english.tree import trees_of
from ecoref_english.words import Words

_OTHER = "other"  # manner, cause, extent and so on


def train_roles(propbank: Sequence[Sentence]) -> None:
    row = Words(trees_of([document for document, _ in propbank]))
    triggers, gold = [], []
    for (_, predicates), tree, first in zip(propbank, row.trees, row.firsts, strict=True):
        for predicate in predicates:
            if not tree.relations[predicate.position].startswith("aux"):
                triggers.append(first + predicate.position)
                gold.append({head: role if role in roles.ROLES else _OTHER for role, head in predicate.roles})
    found, labels = candidates(row, np.array(triggers)), []
    for number, (tree, word) in zip(found.triggers, row.located(found.words), strict=True):
        role = gold[number].get(word, roles.NONE)
        # PropBank's times include "again" and "often", which place nothing.
        labels.append(roles.NONE if role == "ARGM-TMP" and word not in time_words(tree) else role)
    model = KeyedMaxEnt(c=0.7)
    model.fit(found.features, labels, fewest=3)
    model.coarsen()
    with roles.MODEL.open("wb") as stream:
        save_data(model.get_state(), stream)
