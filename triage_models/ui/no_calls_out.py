"""The server calls no other host."""

from streamlit import net_util


def never_look_up_the_public_address() -> None:
    """Streamlit asks an outside service for it, when listening on every address and on meeting a foreign origin.

    It has no setting to stop that.
    """
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
