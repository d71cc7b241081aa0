"""One fold: train on the other documents, and measure every system on these."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

from ecoref.coref.features import Features
from ecoref.coref.resolver import THRESHOLDS, Resolver
from ecoref.messages import located, quiet
from ecoref.pipeline.example import Example
from ecoref.pipeline.pipeline import Pipeline, Step
from ecoref.pipeline.recipe import Recipe
from ecoref.pipeline.training import Spares, Trainer, training_conditions
from ecoref.registry.protocols import Chains
from ecoref.registry.registry import Registry
from ecoref.scoring.scores import baseline_events, measure
from ecoref.study.design import ORACLE, SYSTEM, Design, System, split_off_resolver
from ecoref.study.mistakes import count_error_types, mistakes_in
from ecoref.view.document import Document
from ecoref.view.layers import ATTRIBUTES, EVENT_LAYERS
from ecoref.view.mention import Event

MAJORITY = "majority"  # the baseline tagger

Confusion = Counter[tuple[str, str | None]]  # (gold, predicted); None where the mention was missed


@dataclass
class FoldResult:
    counts: dict[System, list[list[float]]] = field(default_factory=dict)  # all tallies, for each document
    # By condition, attribute and tagger.
    confusions: dict[tuple[str, str, str], Confusion] = field(default_factory=dict)
    error_types: dict[str, Counter[str]] = field(default_factory=dict)  # by feature set
    thresholds: dict[str, float] = field(default_factory=dict)  # by condition
    weights: dict[str, float] = field(default_factory=dict)
    mistakes: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Fold:
    design: Design
    train: Sequence[Document]
    test: Sequence[Document]
    registry: Registry
    pretrained: Spares
    in_detail: bool  # whether to collect weights and mistakes too
    result: FoldResult = field(default_factory=FoldResult)

    def __post_init__(self) -> None:
        # Most systems agree on most documents.
        self._tallies = lru_cache(maxsize=None)(partial(_tallies, self.registry.all("metric")))

    def run(self) -> FoldResult:
        with quiet(), training_conditions():
            for condition in self.design.conditions:
                self._study(condition)
                for recipe in self.design.recipes[1:]:
                    examples, tests, resolver = self._up_to_coreference(recipe, condition)
                    resolver.fit(examples)
                    groupings = [resolver.sweep(test.document, [resolver.threshold])[0] for test in tests]
                    self._measure(System(condition, "recipe", recipe.name), tests, groupings)
        return self.result

    def _unseen_spares(self) -> list[Step]:
        digests = {document.digest for document in self.test}
        return [step for step in self.pretrained() if not step.taught_by & digests]

    def _up_to_coreference(
        self, recipe: Recipe, condition: str
    ) -> tuple[list[Example], list[Example], Resolver]:
        given = self.design.conditions[condition]
        earlier, resolver = split_off_resolver(recipe.build(self.registry, self.design.seed))
        trainer = Trainer.start(self.train, given, self._unseen_spares)
        pipeline = Pipeline(trainer.learn(earlier, recipe.language, predict_last=True), recipe.language)
        tests = []
        for gold in self.test:
            with located(gold.label):
                document = pipeline.prepare(gold.without(EVENT_LAYERS - given))
                for step in pipeline.steps:  # `run` would forget the analyses, which every fold needs
                    document = step(document)
                tests.append(Example(document, gold))
        if condition != ORACLE:
            self._confuse(condition, recipe, tests)
        return trainer.examples, tests, resolver

    def _study(self, condition: str) -> None:
        design, result = self.design, self.result
        examples, tests, resolver = self._up_to_coreference(design.recipes[0], condition)
        ablations = resolver.fit_with_ablations(examples, design.subsets)
        shared = {
            test.document: Features(resolver.feature_sets, test.document, remember=True) for test in tests
        }
        for subset, ablated in zip(design.subsets, ablations, strict=True):
            groupings = [ablated.sweep(d, [ablated.threshold], features)[0] for d, features in shared.items()]
            chains = self._measure(System(condition, "features", subset), tests, groupings)
            if condition == SYSTEM and subset in design.alone.values():
                result.error_types[subset[0]] = sum((count_error_types(*each) for each in chains), Counter())
        sweeps = [resolver.sweep(document, THRESHOLDS, features) for document, features in shared.items()]
        for threshold, events in zip(THRESHOLDS, zip(*sweeps, strict=True), strict=True):
            self._measure(System(condition, "threshold", threshold), tests, events)
        for name, baseline in self.registry.all("baseline").items():
            groupings = [baseline_events(baseline, test.document) for test in tests]
            self._measure(System(condition, "baseline", name), tests, groupings)
        result.thresholds[condition] = resolver.threshold
        if self.in_detail and condition == design.headline:
            result.weights = getattr(resolver.scorer.instance, "weights", dict)()
            result.mistakes = [mistake for test in tests for mistake in mistakes_in(test, resolver)]

    def _measure(
        self, system: System, tests: Sequence[Example], groupings: Iterable[Sequence[Event]]
    ) -> list[tuple[Chains, Chains]]:
        chains = [
            (t.matching.key, t.matching.chains(events)) for t, events in zip(tests, groupings, strict=True)
        ]
        self.result.counts[system] = [self._tallies(key, frozenset(response)) for key, response in chains]
        return chains

    def _confuse(self, condition: str, recipe: Recipe, tests: Sequence[Example]) -> None:
        pairs = []
        for test in tests:
            found = {twin: mention for mention, twin in test.matching.twins.items()}
            pairs += [(gold, found.get(gold)) for gold in test.gold.mentions]
        seen = defaultdict[str, Counter[str]](Counter)
        for attribute, value in (
            item for d in self.train for m in d.mentions for item in m.attributes.items()
        ):
            seen[attribute][value] += 1
        for attribute in ATTRIBUTES.keys() & seen.keys():
            valued = [(value, mention) for gold, mention in pairs if (value := getattr(gold, attribute))]
            confusions = self.result.confusions
            confusions[condition, attribute, recipe.name] = Counter(
                (v, (getattr(m, attribute) or "") if m else None) for v, m in valued
            )
            if recipe is self.design.recipes[0]:
                majority = seen[attribute].most_common(1)[0][0]
                confusions[condition, attribute, MAJORITY] = Counter(
                    (v, majority if m else None) for v, m in valued
                )


def _tallies(metrics: dict[str, Any], key: Chains, response: frozenset[Any]) -> list[float]:
    counts = measure(metrics, key, tuple(sorted(response, key=min))).values()
    return [number for each in counts for tally in each.tallies for number in tally]
