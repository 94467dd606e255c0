"""Where the pages find their scripts, and post their questions."""

PREFIX = "bedside"


def under(base_path: str, path: str) -> str:
    """Streamlit's `server.baseUrlPath` may be empty, and may have a slash at either end."""
    return f"/{base_path.strip('/')}".rstrip("/") + f"/{path}"
