"""The built-in commands."""

import json
import signal
import sys
import threading
from pathlib import Path
from typing import Any

import click

import ecoref
from ecoref.cli import options
from ecoref.cli.frame import Commands
from ecoref.commands.models import DEFAULT


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="ecoref")
def main() -> None:
    """Find which mentions in a document refer to the same event.

    An input is a file, a folder, a ZIP or - for standard input.
    """
    if threading.current_thread() is threading.main_thread():
        # As on Ctrl-C, unfinished files are then removed and workers are stopped.
        usual = signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
        click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, usual))


@main.command()
@click.argument("inputs", nargs=-1, required=True)
@options.output("OUT", "A file, or a folder for XMI. Without it, the events are printed.", required=False)
@options.to_format
@options.model
@options.names("--steps", "Run only these of the model's steps, or those that add these layers")
@options.layers("--redo", "Layers to replace")
@click.option("--extend-links", is_flag=True, help="Keep the input's links, and look for more.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="The number of processes.")
@options.scheduler
@click.option("--resume", is_flag=True, help="Go on with an interrupted run.")
@options.reading
def annotate(**given: Any) -> None:
    """Add the layers that documents lack."""
    _finish(ecoref.annotate(**given))


@main.command()
@click.argument("corpus", nargs=-1, required=True)
@options.output("MODEL", "The model file to write.")
@click.option(
    "--recipe", default=DEFAULT, metavar="RECIPE", help="A registered recipe's name, or a TOML file."
)
@options.learning
@options.reading
def train(**given: Any) -> None:
    """Learn a model from annotated documents."""
    ecoref.train(**given)


@main.command()
@click.argument("corpus", nargs=-1, required=True)
@options.model
@options.given
@options.scoring
@options.reading
def evaluate(as_json: bool, **given: Any) -> None:
    """Score a model on annotated documents, beside the baselines."""
    _print(ecoref.evaluate(**given), as_json)


@main.command()
@click.argument("key")
@click.argument("response")
@options.scoring
@options.reading
def score(as_json: bool, **given: Any) -> None:
    """Score a response against a key."""
    _print(ecoref.score(**given), as_json)


@main.command()
@click.argument("corpus", nargs=-1, required=True)
@options.output("FOLDER", "Where report.html, results.json and tables.tex go.")
@click.option(
    "--recipe",
    "recipes",
    multiple=True,
    default=[DEFAULT],
    metavar="RECIPE",
    help="Repeat it to compare recipes.",
)
@options.learning
@click.option("--folds", type=click.IntRange(2), default=10, show_default=True)
@click.option("--repeats", type=click.IntRange(1), default=10, show_default=True)
@click.option("--ablation/--no-ablation", default=True, help="Measure each feature set (the default).")
@click.option(
    "--jobs", type=click.IntRange(1), help="The number of processes; by default, one for each core."
)
@options.scheduler
@options.reading
def experiment(**given: Any) -> None:
    """Run the paper's experiments by cross-validation."""
    ecoref.experiment(**given)
    click.echo(Path(given["output"]) / "report.html")


@main.command()
@click.argument("inputs", nargs=-1, required=True)
@options.output("OUT", "A file, a folder for XMI, or - for standard output.")
@options.to_format
@options.reading
def convert(**given: Any) -> None:
    """Write documents in another format."""
    _finish(ecoref.convert(**given))


def _finish(report: ecoref.Report) -> None:
    if report.failures:
        if report.written:
            ecoref.log.info("%d failed, and %d were written", len(report.failures), report.written)
        raise SystemExit(1)


def _print(scores: ecoref.Scores, as_json: bool) -> None:
    click.echo(json.dumps(scores.as_dict(), indent=2) if as_json else ecoref.printable(str(scores)))
