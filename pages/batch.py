from triage_models.ui.batch.page import batch_page

batch_page()
