"""`shrinkdash`: start the dashboard."""

from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.ui.server import serve


def run(streamlit_flags: list[str]) -> int:
    serve(APP_ROOT / "app.py", streamlit_flags)
    return 0
