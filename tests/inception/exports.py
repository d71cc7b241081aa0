"""Projects as INCEpTION and WebAnno export them."""

import io
import json
import zipfile


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def export(path, documents, states=(), style="new", **manifest):
    """`documents` has each document's pages by user. `states` has those that are not FINISHED."""
    files, listed, states = {}, [], dict(states)
    for name, pages in documents.items():
        files[f"source/{name}"] = "The text as it was uploaded."
        for number, (user, page) in enumerate(pages.items()):
            top = "curation" if user == "CURATION_USER" else "annotation"
            files[f"{top}_ser/{name}/{user}.ser"] = b"\xac\xed\x00\x05"
            inner = zipped({f"{user}.xmi": page.xmi, "TypeSystem.xml": page.types})
            folder = f"{top}/{name}"
            files |= {
                "new": {f"{folder}/{user}.zip": inner},
                "webanno": {f"/{folder}/webanno57341175785{number}export.zip": inner},
                "digits": {f"{folder}/{user}57341175785.zip": inner},
                "unpacked": {
                    f"{folder}/{user}/{user}.xmi": page.xmi,
                    f"{folder}/{user}/typesystem.xml": page.types,
                },
                "json": {f"{folder}/{user}.json": page.cas.to_json() if style == "json" else ""},
                "tsv": {f"{folder}/{user}.tsv": "#FORMAT=WebAnno TSV 2\n"},
                "backup": {},
            }[style]
            if user.islower():
                listed.append({"name": name, "user": user, "state": states.get((name, user), "FINISHED")})
    sources = [{"name": name, "state": states.get(name, "CURATION_FINISHED")} for name in documents]
    manifest |= {"name": "test", "source_documents": sources, "annotation_documents": listed}
    files[f"exportedproject{'603385' * (style == 'webanno')}.json"] = json.dumps(manifest)
    path.write_bytes(zipped(files))
    return path
