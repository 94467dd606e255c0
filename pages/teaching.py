"""The shell draws this page in the browser, from triage_models/ui/teaching."""
