"""The usual app of a paper: 19 inputs, a cached 500-tree forest, TreeExplainer and its matplotlib waterfall.

The forest learns from generated numbers. It is here to be timed, and predicts nothing.
"""

import time

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import shap
import streamlit as st
from sklearn.ensemble import RandomForestClassifier

INPUTS = [f"Input {number}" for number in range(1, 20)]


def generated(rows: int, seed: int) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(seed).normal(50, 15, (rows, len(INPUTS))), columns=INPUTS)


def fit() -> tuple[RandomForestClassifier, shap.TreeExplainer, float]:
    """The forest, its explainer, and the seconds of fitting, which an app that loads a stored forest is spared."""
    start, rows = time.perf_counter(), generated(1000, seed=0)
    illness = (rows - 50) @ (0.1 * 0.8 ** np.arange(len(INPUTS))) + np.random.default_rng(1).logistic(size=len(rows))
    forest = RandomForestClassifier(500, random_state=0).fit(rows, illness > 2)
    seconds = time.perf_counter() - start
    return forest, shap.TreeExplainer(forest), seconds


if __name__ == "__main__":
    forest, explainer, fitting_seconds = st.cache_resource(fit)()
    st.caption(f"Seconds of fitting: {fitting_seconds}")
    patient = pd.DataFrame([{name: st.sidebar.number_input(name, value=50.0) for name in INPUTS}])
    st.metric("Risk", f"{forest.predict_proba(patient)[0, 1]:.1%}")
    shap.plots.waterfall(explainer(patient)[0, :, 1], show=False)
    st.pyplot(plt.gcf())
    plt.close()
