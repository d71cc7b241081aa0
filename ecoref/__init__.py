"""Event coreference: which mentions in a document refer to the same event.

The names here are all that programs and plugins need.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ecoref.cas import structures
from ecoref.cas.binding import Binding
from ecoref.cas.layer_map import LayerMap
from ecoref.cas.origin import merge_typesystems
from ecoref.commands.documents import Report, annotate, convert, score
from ecoref.commands.experiment import experiment
from ecoref.commands.models import evaluate, load, train
from ecoref.io.file import File, Folder
from ecoref.io.output import Output, write
from ecoref.io.reading import read
from ecoref.learning.columns import Columns
from ecoref.learning.table import Table
from ecoref.messages import EcorefError, NothingToLearn, listing, located, log, printable, quiet
from ecoref.pipeline.example import Example
from ecoref.pipeline.model_file import load_data, save_data, save_model
from ecoref.pipeline.pipeline import Pipeline, Step
from ecoref.pipeline.recipe import Recipe
from ecoref.registry.hookspecs import hookimpl
from ecoref.registry.protocols import (
    Annotator,
    Baseline,
    Chains,
    Clusterer,
    ColumnFeatures,
    ColumnFeatureSet,
    FeatureSet,
    Learner,
    Metric,
    PairClusterer,
    Places,
    PreparedFeatureSet,
    Question,
    Reader,
    Row,
    Score,
    Scorer,
    Writer,
)
from ecoref.registry.registry import Registry, plugins
from ecoref.scoring.counts import Counts, Tally
from ecoref.scoring.scores import Scores
from ecoref.view.document import Document
from ecoref.view.layers import ATTRIBUTE_LAYERS, ATTRIBUTES, Layer
from ecoref.view.mention import Argument, Event, Link, Mention, Span, Token
from ecoref.view.partition import Partition
from ecoref.view.tags import PENN

__all__ = [
    "ATTRIBUTES",
    "ATTRIBUTE_LAYERS",
    "PENN",
    "Annotator",
    "Argument",
    "Baseline",
    "Binding",
    "Chains",
    "Clusterer",
    "ColumnFeatureSet",
    "ColumnFeatures",
    "Columns",
    "Counts",
    "Document",
    "EcorefError",
    "Event",
    "Example",
    "FeatureSet",
    "File",
    "Folder",
    "Layer",
    "LayerMap",
    "Learner",
    "Link",
    "MaxEnt",
    "Mention",
    "Metric",
    "NothingToLearn",
    "Output",
    "PairClusterer",
    "Partition",
    "Pipeline",
    "Places",
    "PreparedFeatureSet",
    "Question",
    "Reader",
    "Recipe",
    "Registry",
    "Report",
    "Row",
    "Score",
    "Scorer",
    "Scores",
    "Span",
    "Step",
    "Table",
    "Tally",
    "Token",
    "Writer",
    "annotate",
    "convert",
    "evaluate",
    "experiment",
    "hookimpl",
    "listing",
    "load",
    "load_data",
    "located",
    "log",
    "merge_typesystems",
    "options",
    "plugins",
    "printable",
    "quiet",
    "read",
    "save_data",
    "save_model",
    "score",
    "structures",
    "train",
    "write",
]

if TYPE_CHECKING:
    from ecoref.cli import options
    from ecoref.learning.maxent import MaxEnt
else:

    def __getattr__(name):
        # Only the plugins that use these should wait for click and NumPy.
        if name == "options":
            return import_module("ecoref.cli.options")
        if name == "MaxEnt":
            return import_module("ecoref.learning.maxent").MaxEnt
        raise AttributeError(f"module 'ecoref' has no attribute '{name}'")
