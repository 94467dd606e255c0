"""Cohort readers, fitting, evaluation and model cards."""
