from dataclasses import replace

import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage_models.charts import gauge, gauge_text, waterfall, waterfall_text
from triage_models.charts.risk_axis import logit, risk_at
from triage_models.inference.assessment import Bar, Estimate
from triage_models.inference.prediction import BANDS


def estimate(*steps, baseline=0.02, label="SBP 84 mmHg"):
    log_odds = logit(baseline) + sum(steps)
    interval = (risk_at(log_odds - 0.3), risk_at(log_odds + 0.3))
    bars = [Bar(label, step, "sbp") for step in steps]
    return Estimate("Death", "", risk_at(log_odds), interval, baseline, {}, bars, [])


@pytest.mark.parametrize("band", BANDS)
def test_plotly_accepts_the_gauge(band):
    assert go.Figure(gauge(estimate(1.0), band)).data[0].type == "indicator"


def test_plotly_accepts_the_waterfall():
    assert go.Figure(waterfall(estimate(1.0, -0.5, 0.0))).data[0].type == "waterfall"


@given(st.lists(st.floats(-0.6, 0.6), max_size=30), st.floats(0.001, 0.7))
def test_the_waterfall_ends_on_the_risk_inside_its_axis_however_many_bars_are_folded(steps, baseline):
    explained = estimate(*steps, baseline=baseline)
    figure = waterfall(explained)
    bars, markers = figure["data"]
    axis = figure["layout"]["xaxis"]
    assert len(bars["x"]) <= 10
    assert bars["base"] + sum(bars["x"]) == pytest.approx(logit(explained.risk), abs=1e-4)
    assert all(axis["range"][0] < place < axis["range"][1] for place in markers["x"])
    assert axis["tickvals"] == pytest.approx([logit(float(text[:-1]) / 100) for text in axis["ticktext"]])
    assert axis["tickvals"]


def test_one_in_five_thousand_and_one_in_fifty_look_different():
    rare, common = (gauge(replace(estimate(), risk=risk))["data"][0] for risk in (0.0002, 0.02))
    low, high = rare["gauge"]["axis"]["range"]
    assert common["gauge"]["axis"] == rare["gauge"]["axis"]
    assert (common["value"] - rare["value"]) / (high - low) > 0.3


def test_the_gauge_marks_the_interval_and_the_average_patient():
    shown = estimate(2.0)
    dial = gauge(shown)["data"][0]["gauge"]
    assert dial["steps"][0]["range"] == [logit(end) for end in shown.interval]
    assert dial["threshold"]["value"] == logit(0.02)
    assert gauge_text(shown) == "Death: 13% (95% interval 10% to 17%); average patient 2%."


def test_the_text_alternative_walks_the_bars():
    assert waterfall_text(estimate(2.0, -1.0)) == (
        "Death. From the average patient's 2%: SBP 84 mmHg raises it to 13%; SBP 84 mmHg lowers it to 5.3%."
    )


def test_a_label_is_never_read_as_markup():
    assert waterfall(estimate(1.0, label="<b>x</b>"))["layout"]["yaxis"]["ticktext"][1] == "&lt;b&gt;x&lt;/b&gt;"
