"""Readers and writers."""

from typing import Any

import ecoref


@ecoref.hookimpl
def ecoref_readers() -> dict[str, Any]:
    from ecoref_formats import brat, conll, jsonl, tbf, text, xmi
    from ecoref_formats.corpora import ace, casie, ceo, ecb, maven, meantime

    return {
        "xmi": xmi.XmiReader,
        "maven-ere": maven.MavenReader,
        "casie": casie.CasieReader,
        "jsonl": jsonl.JsonlReader,
        "conll": conll.ConllReader,
        "tbf": tbf.TbfReader,
        "brat": brat.BratReader,
        "ecb+": ecb.EcbReader,
        "ecb-ceo": ceo.CeoReader,
        "meantime": meantime.MeantimeReader,
        "ace": ace.AceReader,
        "text": text.TextReader,
    }


@ecoref.hookimpl
def ecoref_writers() -> dict[str, Any]:
    from ecoref_formats import brat, conll, csv, html, jsonl, tbf, terminal, xmi

    return {
        "xmi": xmi.XmiWriter,
        "jsonl": jsonl.JsonlWriter,
        "conll": conll.ConllWriter,
        "brat": brat.BratWriter,
        "tbf": tbf.TbfWriter,
        "terminal": terminal.TerminalWriter,
        "html": html.HtmlWriter,
        "csv": csv.CsvWriter,
    }
