"""brat's standoff format: a text in a .txt file, and its annotations in the .ann file beside it."""

from ecoref_formats.brat.reader import BratReader
from ecoref_formats.brat.writer import BratWriter

__all__ = ["BratReader", "BratWriter"]
