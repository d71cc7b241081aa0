"""The annotator that groups mentions into events."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Annotated, Any, Literal

from msgspec import Meta

from ecoref.coref.clustering import clusterings
from ecoref.coref.constraints import constrained, name_events
from ecoref.coref.features import Features, silent_features
from ecoref.coref.judge import Judge
from ecoref.coref.lesson import Lesson, table
from ecoref.messages import EcorefError, NothingToLearn, listing, located, log
from ecoref.pipeline.crossfit import INNER_FOLDS, cross_fit
from ecoref.pipeline.example import Example, assign_folds
from ecoref.registry.component import Component, Spec
from ecoref.registry.protocols import Question
from ecoref.registry.registry import Registry
from ecoref.view.document import Document
from ecoref.view.layers import Layer
from ecoref.view.mention import Event, Mention

THRESHOLDS = tuple(round(step * 0.05, 2) for step in range(1, 20))
_UNTUNED = 0.5
_AS_GOOD = 0.001  # of F1
_BASICS = {Layer.SENTENCES, Layer.TOKENS, Layer.TAGS, Layer.LEMMAS, Layer.MENTIONS}


class Resolver:
    """Groups mentions into events with feature sets, a scorer and a clusterer.

    A `threshold` of "auto" is tuned for the metric `tune_for`, by cross-validation inside the training data.
    In training, a predicted mention that overlaps no gold one is an event `alone`, or is `left out`.
    """

    provides = (Layer.COREFERENCE,)

    def __init__(
        self,
        registry: Registry,
        seed: int,
        features: Annotated[list[Spec], Meta(min_length=1)],
        scorer: Spec,
        clusterer: Spec,
        threshold: Annotated[float, Meta(ge=0, le=1)] | Literal["auto"] = 0.3,
        tune_for: str = "",
        spurious: Literal["alone", "left out"] = "alone",
    ) -> None:
        self.feature_sets = [Component.build(registry, "feature set", spec, seed) for spec in features]
        names = [feature_set.name for feature_set in self.feature_sets]
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise EcorefError(f"`features` lists {listing(repeated)} more than once")
        self.scorer = Component.build(registry, "scorer", scorer, seed)
        self.clusterer = Component.build(registry, "clusterer", clusterer, seed)
        if threshold == "auto" and not tune_for:
            raise EcorefError('a threshold of "auto" needs `tune_for`, the name of a metric')
        self.threshold = _UNTUNED if threshold == "auto" else threshold
        self._metric = registry.get("metric", tune_for) if threshold == "auto" else None
        self._registry, self._seed, self._spurious = registry, seed, spurious
        self.requires = _BASICS.union(*(getattr(f.instance, "requires", ()) for f in self.feature_sets))

    def process(self, document: Document) -> Document:
        return self.process_batch([document])[0]

    def process_batch(self, documents: Sequence[Document]) -> list[Document]:
        # Even the links that the input brings are hidden from features.
        blinds = [d.without(self.provides) if any(m.event for m in d.mentions) else d for d in documents]
        given = {
            twin: mention.event
            for document, blind in zip(documents, blinds, strict=True)
            for mention, twin in zip(document.mentions, blind.mentions, strict=True)
            if mention.event
        }
        judge = Judge(Features(self.feature_sets, *blinds), self.scorer)
        score = constrained(judge, given) if given else judge
        likely: list[tuple[float, Question]] = []

        def noting(questions: Sequence[Question]) -> Sequence[float]:
            answers, threshold = score(questions), self.threshold
            likely.extend((p, questions[place]) for place, p in enumerate(answers) if p >= threshold)
            return answers

        names: dict[Mention, str] = {}
        reasons: dict[Mention, Question] = {}
        for blind, cluster in zip(blinds, clusterings(self.clusterer, blinds, noting), strict=True):
            own = name_events(cluster(self.threshold), [given.get(mention) for mention in blind.mentions])
            names.update(zip(blind.mentions, own, strict=True))
            reasons |= _new_links(blind.mentions, names, given)
        for _, (event, mention) in sorted(
            likely, key=lambda pair: pair[0]
        ):  # the likeliest accounts for a link
            if mention in reasons and names[event.last] == names[mention]:
                reasons[mention] = event, mention
        links = dict(zip(reasons, judge.links(list(reasons.values())), strict=True))

        def resolved(mention: Mention, twin: Mention) -> Mention:
            return mention.changed(event=names[twin], link=links.get(twin, mention.link))

        return [
            replace(document, mentions=list(map(resolved, document.mentions, blind.mentions)))
            for document, blind in zip(documents, blinds, strict=True)
        ]

    def judge(self, document: Document, features: Features | None = None) -> Judge:
        """`features` may be shared with other resolvers, if it has all the feature sets of this one."""
        own = features.only(self.feature_sets) if features else Features(self.feature_sets, document)
        return Judge(own, self.scorer)

    def sweep(
        self, document: Document, thresholds: Sequence[float], features: Features | None = None
    ) -> list[Sequence[Event]]:
        """The document's events at each threshold."""
        judge = self.judge(document, features)
        (cluster,) = clusterings(self.clusterer, [document], judge, remember=len(thresholds) > 1)
        return [cluster(threshold) for threshold in thresholds]

    def fit(self, examples: Sequence[Example]) -> None:
        self._fit(self._lessons(examples))

    def fit_with_ablations(
        self, examples: Sequence[Example], subsets: Sequence[Sequence[str]]
    ) -> list["Resolver"]:
        """Fit, and return a resolver for each subset of the feature sets, all with this one's threshold."""
        lessons = self._lessons(examples)
        self._fit(lessons)
        resolvers = [copy(self) for _ in subsets]
        for ablated, subset in zip(resolvers, subsets, strict=True):
            ablated.feature_sets = [f for f in self.feature_sets if f.name in subset]
            if len(ablated.feature_sets) < len(self.feature_sets):
                ablated.scorer = self.scorer.fitted(*table(lessons, subset))
        return resolvers

    def _lessons(self, examples: Sequence[Example]) -> list[Lesson]:
        if all(len(event.mentions) == 1 for example in examples for event in example.gold.events):
            raise NothingToLearn("it has no coreference links to learn from: every mention is alone")
        if self._spurious == "left out":
            examples = [example.without_spurious() for example in examples]
        self.feature_sets = [f.fitted(examples) if f.learns else f for f in self.feature_sets]
        unseen = [cross_fit(f, examples) if f.learns else [f] * len(examples) for f in self.feature_sets]
        lessons = []
        for example, *feature_sets in zip(examples, *unseen, strict=True):
            with located(example.gold.label):
                lessons.append(Lesson.record(example, feature_sets, self.clusterer))
        return lessons

    def _fit(self, lessons: Sequence[Lesson]) -> None:
        names = [feature_set.name for feature_set in self.feature_sets]
        rows, labels = table(lessons, names)
        if len(set(labels)) < 2:
            lacking = "that do not corefer" if any(labels) else "that corefer"
            raise NothingToLearn(
                f"{self.clusterer} is offered no pairs {lacking}, and learning needs both kinds"
            )
        silent = [f for name in names for f in silent_features(name, table(lessons, [name])[0])]
        self.scorer = self.scorer.fitted(rows, labels)
        lost, links = sum(lesson.unreachable for lesson in lessons), sum(lesson.links for lesson in lessons)
        log.info(
            "coreference: %d pairs; %d of %d links (%.2f%%) out of reach",
            len(rows),
            lost,
            links,
            100 * lost / links,
        )
        if silent:
            log.info("coreference: features that never fired: %s", listing(silent, 40))
        if self._metric:
            self.threshold = self._tuned(lessons, names)
            log.info("coreference: threshold tuned to %.2f", self.threshold)

    def _tuned(self, lessons: Sequence[Lesson], names: Sequence[str]) -> float:
        assert self._metric is not None
        folds = assign_folds([lesson.example.gold for lesson in lessons], INNER_FOLDS, self._seed)
        results: list[list[Any]] = [[] for _ in THRESHOLDS]
        for fold in sorted(set(folds)):
            rows, labels = table(
                [lesson for lesson, own in zip(lessons, folds, strict=True) if own != fold], names
            )
            if len(set(labels)) < 2:
                continue
            scorer = self.scorer.fitted(rows, labels)
            for lesson in (lesson for lesson, own in zip(lessons, folds, strict=True) if own == fold):
                judge, matching = Judge(lesson.features, scorer), lesson.example.matching
                (cluster,) = clusterings(self.clusterer, [lesson.example.document], judge, remember=True)
                for counts, threshold in zip(results, THRESHOLDS, strict=True):
                    counts.append(self._metric(matching.key, matching.chains(cluster(threshold))))
        if not results[0]:
            return _UNTUNED
        f1 = [first.plus(*others).f1 for first, *others in results]
        # Each point is judged with its neighbours, since a small corpus gives a jagged curve. Where the top is
        # flat, the threshold nearest to even odds is the safest on other text.
        smooth = {THRESHOLDS[i]: (f1[i - 1] + 2 * f1[i] + f1[i + 1]) / 4 for i in range(1, len(f1) - 1)}
        top = [threshold for threshold, score in smooth.items() if score >= max(smooth.values()) - _AS_GOOD]
        return min(top, key=lambda threshold: abs(threshold - _UNTUNED))

    def get_state(self) -> dict[str, Any]:
        return {
            "feature_sets": [feature_set.save() for feature_set in self.feature_sets],
            "scorer": self.scorer.save(),
            "clusterer": self.clusterer.save(),
            "threshold": self.threshold,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        self.feature_sets = [
            Component.restore(self._registry, "feature set", f) for f in state["feature_sets"]
        ]
        self.scorer = Component.restore(self._registry, "scorer", state["scorer"])
        self.clusterer = Component.restore(self._registry, "clusterer", state["clusterer"])
        self.threshold = state["threshold"]


def _new_links(
    mentions: Sequence[Mention], names: Mapping[Mention, str], given: Mapping[Mention, str]
) -> dict[Mention, Question]:
    """Each mention that is newly linked to an earlier one, beside the latest of those."""
    links: dict[Mention, Question] = {}
    latest: dict[str, Mention] = {}
    seen: set[str] = set()
    for mention in mentions:
        name, own = names[mention], given.get(mention)
        if name in latest and own not in seen:
            links[mention] = Event((latest[name],)), mention
        latest[name] = mention
        if own:
            seen.add(own)
    return links
