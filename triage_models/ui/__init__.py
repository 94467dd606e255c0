"""The pages. The bedside form lives in the browser (`web/`), and asks Python about every value (`routes.py`)."""
