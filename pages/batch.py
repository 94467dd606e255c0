from triage_models.ui.batch import batch_page

batch_page()
