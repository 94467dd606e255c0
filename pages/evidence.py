from triage_models.ui.evidence.page import evidence_page

evidence_page()
