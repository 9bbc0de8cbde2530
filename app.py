"""The dashboard's entry point: `streamlit run app.py`."""

from shrinkdash.ui.shell import navigation

navigation().run()
