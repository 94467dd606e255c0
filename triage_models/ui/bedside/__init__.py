"""Python's side of a calculator's page: what the form is, and the reply to each entry."""
