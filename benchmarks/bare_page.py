"""The dashboard's yardstick: a Streamlit page with one control and one small plotly chart."""

import plotly.graph_objects as go
import streamlit as st

height = st.sidebar.number_input("Height", value=1.0)
st.plotly_chart(go.Figure(go.Scatter(x=[0, 1, 2], y=[0, height, 1])))
st.text(f"Height {height:g}")
