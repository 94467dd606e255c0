from triage_models.ui.validate import validate_page

validate_page()
