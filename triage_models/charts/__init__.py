"""Plotly figures, as plain dictionaries: plotly's validating classes take longer to build than a prediction does."""

from triage_models.charts.risk_gauge import gauge, gauge_text
from triage_models.charts.risk_waterfall import waterfall, waterfall_text

__all__ = ["gauge", "gauge_text", "waterfall", "waterfall_text"]
