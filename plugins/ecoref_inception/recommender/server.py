"""Starting the server."""

import gc
import ipaddress
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click

from ecoref import Document, EcorefError, LayerMap, Mention, Pipeline, Registry, log

PORT = 8765
_SECRET = re.compile(r"[\w-]{16,}", re.ASCII)
_SAMPLE = "Police arrested a man on Monday. The arrest was calm."


def serve(
    model: str | Path = "default",
    *,
    layers: Iterable[str | Path | LayerMap] = (),
    port: int = PORT,
    host: str = "127.0.0.1",
    secret: str | None = None,
    state: str | Path | None = None,
    max_request_mb: int = 100,
    registry: Registry | None = None,
) -> None:
    """Answer INCEpTION's requests until interrupted. `state` is where projects' documents and models are kept."""
    try:
        import uvicorn

        from ecoref_inception.recommender.app import make_app
    except ModuleNotFoundError as error:
        raise EcorefError(
            f"serving needs {error.name}. In ecoref's clone, run: pip install '.[serve]'"
        ) from error
    from ecoref_inception.recommender.projects import Projects

    _check_access(host, secret)
    maps = [LayerMap.load(each) for each in layers]
    folder = Path(state or Path(click.get_app_dir("ecoref")) / "projects")
    projects = Projects(str(model), folder, registry)
    _warm_up(projects.start)
    app = make_app(projects, maps, secret, max_request_mb << 20)
    # With h11 and no WebSockets, Java's offer to upgrade to HTTP/2 is ignored and the body is kept.
    # An access log would show the secret.
    config = uvicorn.Config(app, http="h11", ws="none", access_log=False, log_level="error")
    with _listen(host, port) as listener:
        address = f"[{host}]" if ":" in host else host
        log.info("projects are kept in %s", folder)
        log.info(
            "listening on http://%s:%d%s", address, listener.getsockname()[1], "/SECRET" if secret else ""
        )
        uvicorn.Server(config).run([listener])


def _check_access(host: str, secret: str | None) -> None:
    if secret is not None and not _SECRET.fullmatch(secret):
        raise EcorefError("the secret must be at least 16 letters, digits, - or _")
    try:
        is_loopback = ipaddress.ip_address(host).is_loopback
    except ValueError:
        is_loopback = host == "localhost"
    if not (is_loopback or secret):
        raise EcorefError(
            f"on {host or 'every address'}, anyone on the network could use and train the models. INCEpTION sends no "
            "credentials, so give a secret for the URL with --secret or ECOREF_SECRET"
        )


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise EcorefError(
            f"cannot listen on {host}, port {port}: {error.strerror}. Try another --port"
        ) from error


def _warm_up(pipeline: Pipeline) -> None:
    """Steps load their data on first use, and no annotator should wait for that."""
    mentions = [Mention(*found.span()) for found in re.finditer(r"arrest\w*", _SAMPLE)]
    for document in (Document("sample", _SAMPLE, mentions), Document("sample", _SAMPLE)):
        with suppress(EcorefError):  # a model may need more than a sample brings
            Document.from_xmi(pipeline(document).to_xmi())
    gc.freeze()
