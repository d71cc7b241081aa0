"""Commands that tell what is installed."""

import click

import ecoref
from ecoref.cli import options
from ecoref.cli.commands import main


@main.command()
@options.debug
def plugins() -> None:
    """List the installed components."""
    rows = [(e.kind, e.name, f"{e.package} {e.version}", e.summary) for e in ecoref.plugins()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
