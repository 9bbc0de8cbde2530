"""Starting Streamlit so that it talks to no other host."""

from pathlib import Path

from streamlit import net_util
from streamlit.web.server.starlette import starlette_gzip_middleware


def forbid_address_lookups() -> None:
    """Streamlit asks an outside site for this machine's address when it serves a network or meets a foreign page."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def send_downloads_as_they_are() -> None:
    """Streamlit would gzip a table at the slowest level, which takes several times as long as making it."""
    starlette_gzip_middleware._STARLETTE_HANDLES_MEDIA_AND_RANGE = False  # type: ignore[misc]


def serve(app: Path, flags: list[str]) -> None:
    from streamlit.web import cli  # pages import this module too, and have no use for the command line

    forbid_address_lookups()
    cli.main(["run", str(app), *flags], prog_name="shrinkdash")
