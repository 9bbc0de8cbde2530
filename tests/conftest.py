import pytest
from streamlit.testing.v1 import AppTest

from shrinkdash.app_files import APP_ROOT


@pytest.fixture
def app():
    """The dashboard on its first page, with nothing loaded."""
    return AppTest.from_file(APP_ROOT / "app.py", default_timeout=60).run()
