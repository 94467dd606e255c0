"""Bedside calculators that refit five published emergency triage models on open cohorts."""
