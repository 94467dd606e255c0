from triage_models.ui.evidence import evidence_page

evidence_page()
