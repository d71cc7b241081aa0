"""Commands that tell what is installed."""

import json

import click

import ecoref
from ecoref.cli import options
from ecoref.cli.commands import main
from ecoref.view.layers import describe


@main.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with needs as UIMA names.")
@options.debug
def plugins(as_json: bool) -> None:
    """List the installed components."""
    entries = ecoref.plugins()
    if as_json:
        click.echo(json.dumps([entry.as_dict() for entry in entries], indent=2))
        return
    rows = [("kind", "name", "package", "version", "needs", "description")]
    for entry in entries:
        plugin, package, version = entry.source
        needs = describe(entry.needs) or "-"
        rows.append((entry.kind, entry.name, package or plugin, version, needs, entry.description))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo(ecoref.printable("  ".join(map(str.ljust, row, widths)).rstrip()))


@main.command()
@options.output("FILE", "A file for the XML. Without it, the XML is printed.", required=False)
@options.debug
def typesystem(output: str | None, overwrite: bool) -> None:
    """Write the UIMA type system, with the plugins' types."""
    with ecoref.Output(output, overwrite) as out, out.open() as stream:
        stream.write(ecoref.Registry().typesystem())
