from triage_models.ui.validate.page import validate_page

validate_page()
