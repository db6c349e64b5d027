"""The routes of the page, and the checks that keep it local."""

import ipaddress
import json
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from urllib.parse import urlsplit

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from grundy.core.errors import BadInput
from grundy.web.library import own_names
from grundy.web.queues import Queues
from grundy.web.views import ROUTES
from grundy.web.workers import Settings

_LONGEST_QUERY = 20_000
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _json(status: int, body: object) -> Response:
    return Response(json.dumps(body), status, _HEADERS, "application/json")


def _is_ours(header: str, bound: str) -> bool:
    """Any other name may be a stranger's, pointed at this machine to reach it from their page."""
    with suppress(ValueError):
        name = urlsplit(f"//{header}").hostname or ""
        if "@" in header or name in ("localhost", bound.lower()):
            return "@" not in header
        return ipaddress.ip_address(name).is_loopback or ipaddress.ip_address(bound).is_unspecified
    return False


def application(settings: Settings, host: str) -> Starlette:
    static = {item.name: item.read_bytes() for item in (files("grundy.web") / "static").iterdir()}
    own = own_names(settings.games)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        app.state.queues = Queues(settings, own)
        try:
            yield
        finally:
            await app.state.queues.close()

    async def respond(request: Request) -> Response:
        path = request.path_params["path"] or "index.html"
        if not _is_ours(request.headers.get("host", ""), host):
            return _json(400, {"error": "the Host header does not name this machine"})
        if path in static:
            return Response(static[path], 200, _HEADERS, _TYPES[path.rpartition(".")[2]])
        if not path.startswith("api/") or path[4:] not in ROUTES:
            return _json(404, {"error": "there is no such page"})
        if request.headers.get("sec-fetch-site") == "cross-site":
            return _json(403, {"error": "another site may not ask questions here"})
        if len(request.scope["query_string"]) > _LONGEST_QUERY:
            return _json(400, {"error": "that is too long for the page; use the command line"})
        queues: Queues = request.app.state.queues
        reply = await queues.ask(path[4:], dict(request.query_params), request.is_disconnected)
        return _json(reply.status, reply.body)

    return Starlette(routes=[Route("/{path:path}", respond)], lifespan=lifespan)


def serve(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    app = application(settings, host)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise BadInput(
            f"can't listen on {host}, port {port}: {error.strerror}; try another --port"
        ) from None
    with listener:
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
        uvicorn.Server(config).run([listener])
