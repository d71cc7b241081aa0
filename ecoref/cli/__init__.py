"""The command line. A command parses its options, calls one public function and prints."""

from ecoref.cli import about
from ecoref.cli.commands import main

__all__ = ["about", "main"]
