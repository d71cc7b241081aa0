"""INCEpTION: its exports, projects for it to import, agreement between its annotators, and live suggestions."""

from typing import Any

import ecoref


@ecoref.hookimpl(trylast=True)  # and so listed first: readers of other JSON would take these files
def ecoref_readers() -> dict[str, Any]:
    from ecoref_inception import exports, project_reader, tsv

    return {
        "inception": project_reader.ProjectReader,
        "cas-json": exports.CasJsonReader,
        "webanno-tsv": tsv.TsvReader,
        "other-export": exports.OtherExportReader,
    }


@ecoref.hookimpl
def ecoref_writers() -> dict[str, Any]:
    from ecoref_inception import project_writer

    return {"inception": project_writer.ProjectWriter}


@ecoref.hookimpl
def ecoref_commands() -> dict[str, Any]:
    from ecoref_inception import commands

    return {"layers": commands.layers, "agreement": commands.agreement, "serve": commands.serve}
