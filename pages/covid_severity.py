from triage_models.ui.shell import calculator_page

calculator_page("covid-severity")
