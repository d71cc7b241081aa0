"""Options that several commands have."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from ecoref.cli.frame import messages
from ecoref.commands.models import DEFAULT
from ecoref.messages import EcorefError, names_in
from ecoref.view.layers import GROUPS, parse_layers

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def layers(flag: str, purpose: str) -> Decorator:
    def check(_context: click.Context, _option: click.Parameter, value: str) -> str:
        try:
            parse_layers(value)
        except EcorefError as error:
            raise click.BadParameter(str(error)) from error
        return value

    return click.option(
        flag, default="", metavar="LAYERS", callback=check, help=f"{purpose}: {', '.join(GROUPS)}."
    )


def names(flag: str, purpose: str) -> Decorator:
    return click.option(
        flag,
        multiple=True,
        metavar="NAMES",
        callback=lambda _context, _option, values: names_in(values),
        help=f"{purpose}, with commas between.",
    )


def output(metavar: str, purpose: str, required: bool = True) -> Decorator:
    return _together(
        click.option("-o", "--output", required=required, metavar=metavar, help=purpose),
        click.option("--overwrite", is_flag=True, help="Replace the output if it exists."),
    )


debug = click.option(
    "--debug",
    is_flag=True,
    expose_value=False,
    callback=lambda _context, _option, value: setattr(messages, "debug", value),
    help="Show a traceback with each error.",
)
layer_map = partial(
    click.option, "--layers", metavar="FILE", help="A layer map, for events in your own UIMA layers."
)
reading = _together(
    click.option(
        "--from", "from_format", metavar="FORMAT", help="The input's format, if it is not recognised."
    ),
    click.option(
        "--split", metavar="NAMES", help="Only this part of a corpus's standard split: train, dev, test."
    ),
    click.option("--encoding", help="The input's encoding, if it is not UTF-8, UTF-16 or Windows-1252."),
    click.option(
        "--typesystem", metavar="FILE", help="The type system of XMI files that have none beside them."
    ),
    layer_map(),
    click.option(
        "--annotator",
        metavar="NAMES",
        help="Whose version to read where a project has several and no curation.",
    ),
    debug,
)


def _writer(context: click.Context, _option: click.Parameter, name: str | None) -> dict[str, str | None]:
    return {**context.meta.get("writer options", {}), "name": name}


def _writer_options(context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> None:
    if not all("=" in value for value in values):
        raise click.BadParameter("write it as NAME=VALUE")
    context.meta["writer options"] = dict(value.split("=", 1) for value in values)


to_format = _together(
    click.option(
        "--to",
        "to_format",
        metavar="FORMAT",
        callback=_writer,
        help="The output's format, if its suffix does not say.",
    ),
    click.option(
        "--to-option",
        multiple=True,
        is_eager=True,
        expose_value=False,
        metavar="NAME=VALUE",
        callback=_writer_options,
        help="An option of the output's format.",
    ),
)
model = click.option(
    "--model", default=DEFAULT, metavar="MODEL", help="A model file, or a registered model's name."
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at this address, in place of --jobs."
)
given = layers("--given", "Layers that the input brings")
learning = _together(
    given,
    names("--add-features", "Feature sets to add to the recipe's"),
    click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="The seed of every random choice."),
)
scoring = _together(
    click.option(
        "--singletons/--no-singletons", default=True, help="Count events of one mention (the default)."
    ),
    click.option("--match-types", is_flag=True, help="Mentions match only if their types and subtypes do."),
    click.option("--json", "as_json", is_flag=True, help="Print JSON, with fractions."),
)
