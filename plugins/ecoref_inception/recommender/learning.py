"""Learning from a project's documents, step by step, where that beats the starting model.

Each step learns from the annotator's own earlier layers, since that is what it gets in live use. So a project
that has only triggers so far improves the triggers, and keeps the starting model's other steps.
"""

import os
import signal
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path

import ecoref
from ecoref import (
    ATTRIBUTE_LAYERS,
    Document,
    EcorefError,
    Example,
    Layer,
    LayerMap,
    NothingToLearn,
    Pipeline,
    Registry,
    Span,
    Step,
)
from ecoref_formats.xmi import TYPESYSTEM

_HELD_OUT = 3  # one document in this many
_FEWEST_ANSWERS = 10  # in the held-out documents, for a comparison to mean something
_MARGIN = 0.01  # of F1


def learn_from_folder(folder: Path, layers: LayerMap, start: str, registry: Registry, model: Path) -> None:
    """What the training process does. No model file means that the starting model is still the best."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server ends this process itself
    if hasattr(os, "nice"):
        os.nice(10)
    pipeline = ecoref.load(start, registry=registry)
    learnt = learn(pipeline, _read(folder, layers, pipeline))
    if learnt is None:
        model.unlink(missing_ok=True)
    else:
        with ecoref.Output(model, overwrite=True) as output, output.open() as stream:
            ecoref.save_model(learnt, stream)


def _read(folder: Path, layers: LayerMap, pipeline: Pipeline) -> list[Document]:
    """Of each text, the version with the most mentions."""
    typesystem, fullest = (folder / TYPESYSTEM).read_bytes(), dict[str, Document]()
    for path in sorted(folder.glob("*.xmi")):
        try:
            document = Document.from_xmi(path.read_bytes(), typesystem, path.stem, layers).light()
            replace(pipeline, steps=()).check(document)
        except EcorefError as error:
            ecoref.log.warning("%s: not learnt from: %s", path, ecoref.printable(str(error)))
            continue
        rival = fullest.get(document.digest)
        if len(document.mentions) > (len(rival.mentions) if rival else 0):
            fullest[document.digest] = document
    return list(fullest.values())


def learn(start: Pipeline, documents: Sequence[Document]) -> Pipeline | None:
    """`start`, with those steps replaced that the documents teach better. None if there are none."""
    golds = [_so_far(document) for document in sorted(documents, key=lambda document: document.digest)]
    # Pretrained steps that use a lexicon cannot learn a project's own types and roles; the default recipe's can.
    registry = start.steps[0].annotator.registry
    recipe = map(Step, ecoref.Recipe.load("default", registry).build(registry))
    stand_ins = {step.provides: step for step in recipe if step.annotator.learns}
    filled, steps, learnt = golds, [], set[str]()
    for place, step in enumerate(start.steps):
        if learner := step if step.annotator.learns else stand_ins.get(step.provides):
            hidden = frozenset[str]().union(*(later.provides for later in start.steps[place:]))
            pairs = zip(filled, golds, strict=True)
            examples = [Example(each.without(hidden), gold) for each, gold in pairs if _answers(gold, step)]
            if better := _better(step, learner, examples):
                step, learnt = better, learnt | step.provides
        steps.append(step)
        if len(steps) < len(start.steps):
            filled = [step(document) for document in filled]
    provenance = {**start.provenance, "learnt": sorted(learnt)}
    return replace(start, steps=steps, provenance=provenance) if learnt else None


def _so_far(document: Document) -> Document:
    """Work is in progress, so what lies beyond the sentences with mentions says nothing yet."""
    if document.annotated is None and document.mentions and document.sentences:
        first, last = document.mentions[0], document.mentions[-1]
        begin, end = document.sentences[first.sentence].begin, document.sentences[last.sentence].end
        document = replace(document, annotated=(Span(min(begin, first.begin), max(end, last.end)),))
    return document.annotated_part()


def _better(step: Step, learner: Step, examples: Sequence[Example]) -> Step | None:
    held_out = examples[::_HELD_OUT]
    rest = [example for place, example in enumerate(examples) if place % _HELD_OUT]
    if not rest or sum(len(_answers(example.gold, step)) for example in held_out) < _FEWEST_ANSWERS:
        return None
    try:
        if _f1(Step(learner.annotator.fitted(rest)), held_out) < _f1(step, held_out) + _MARGIN:
            return None
        return Step(
            learner.annotator.fitted(examples), frozenset(example.gold.digest for example in examples)
        )
    except NothingToLearn:
        return None


def _f1(step: Step, examples: Sequence[Example]) -> float:
    golds = [example.gold for example in examples]
    responses = [step(example.document).annotated_part() for example in examples]
    if Layer.COREFERENCE in step.provides:
        return ecoref.score(golds, responses, registry=step.annotator.registry)["conll"].f1
    right = total = 0
    for gold, response in zip(golds, responses, strict=True):
        wanted, found = _answers(gold, step), _answers(response, step)
        if Layer.MENTIONS not in step.provides:  # a mention that the annotator has not come to says nothing
            judged = {span for span, _ in wanted}
            found = {answer for answer in found if answer[0] in judged}
        right, total = right + len(wanted & found), total + len(wanted) + len(found)
    return 2 * right / total


def _answers(document: Document, step: Step) -> set[tuple[Span, Hashable]]:
    """What a document says in the layers that a step predicts, each with its trigger."""
    layers, provides = document.origin.layers, step.provides
    if Layer.MENTIONS in provides:
        return {(mention.span, None) for mention in document.mentions}
    answers: set[tuple[Span, Hashable]] = set()
    for mention in document.mentions:
        said: list[Hashable] = [
            each for each in mention.attributes.items() if ATTRIBUTE_LAYERS[each[0]] in provides
        ]
        if Layer.TYPES in provides:
            said += [(name, getattr(mention, name)) for name in ("type", "subtype") if getattr(mention, name)]
        if Layer.ARGUMENTS in provides:
            said += [(layers.role_for(each), each.begin, each.end) for each in mention.arguments]
        answers.update((mention.span, each) for each in said)
    if Layer.COREFERENCE in provides:
        answers.update(
            (m.span, event.mentions[0].span) for event in document.events for m in event.mentions[1:]
        )
    return answers
