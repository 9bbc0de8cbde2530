"""Starting Streamlit so that it talks to no other host, and sends large files cheaply."""

from pathlib import Path
from typing import Any

from starlette.types import Message, Receive, Scope, Send
from streamlit import net_util
from streamlit.web.server.starlette.starlette_gzip_middleware import SelectiveGZipMiddleware

_PIECE_BYTES = 1 << 20


def forbid_address_lookups() -> None:
    """Streamlit asks an outside site for this machine's address when it serves a network or meets a foreign page."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


async def _uncompressed_in_pieces(middleware: Any, scope: Scope, receive: Receive, send: Send) -> None:
    async def send_in_pieces(message: Message) -> None:
        body, start = message.get("body", b""), 0
        while len(body) - start > _PIECE_BYTES:
            await send({**message, "body": body[start : start + _PIECE_BYTES], "more_body": True})
            start += _PIECE_BYTES
        await send({**message, "body": body[start:]} if start else message)

    await middleware.app(scope, receive, send_in_pieces)


def stream_downloads() -> None:
    """Streamlit would gzip a table at the slowest level, and copy it whole twice while every visitor waits."""
    SelectiveGZipMiddleware.__call__ = _uncompressed_in_pieces  # type: ignore[method-assign, assignment]


def serve(app: Path, flags: list[str]) -> None:
    from streamlit.web import cli  # pages import this module too, and have no use for the command line

    forbid_address_lookups()
    cli.main(["run", str(app), *flags], prog_name="shrinkdash")
