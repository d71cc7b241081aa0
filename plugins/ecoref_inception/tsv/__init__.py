"""WebAnno TSV 3, read into a CAS with the user's own layers."""

from ecoref_inception.tsv.reader import TsvReader, read_tsv

__all__ = ["TsvReader", "read_tsv"]
