"""Some of a pipeline's steps, so that another tool can work between two of them."""

from collections.abc import Iterable
from dataclasses import replace

from ecoref.messages import EcorefError, names_in
from ecoref.pipeline.pipeline import Pipeline, Step
from ecoref.view.layers import GROUPS, describe


def only_steps(pipeline: Pipeline, steps: str | Iterable[str]) -> Pipeline:
    """The steps that are named, or that add a layer that is named, in the pipeline's order. No names: all."""
    if not (wanted := {name.lower() for name in names_in(steps)}):
        return pipeline
    if unknown := wanted.difference(*map(_answers_to, pipeline.steps)):
        known = "; ".join(f"{step.annotator.name} ({describe(step.provides)})" for step in pipeline.steps)
        raise EcorefError(f"the model has no step '{min(unknown)}'. Its steps, with what they add: {known}")
    # Aids are not saved, so every stage makes them anew.
    chosen = [s for s in pipeline.steps if wanted & _answers_to(s) or hasattr(s.annotator.instance, "aids")]
    return replace(pipeline, steps=chosen)


def _answers_to(step: Step) -> set[str]:
    groups = [name for name, layers in GROUPS.items() if layers & step.provides]
    return {name.lower() for name in (step.annotator.name, *groups, *(describe([p]) for p in step.provides))}
