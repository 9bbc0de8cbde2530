"""State, caching and shared widgets. The only package that imports Streamlit."""
