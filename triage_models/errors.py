"""The errors that a user can mend."""


class InputError(ValueError):
    """An input that cannot be used. The message names the input, the value and what is allowed."""

    def __init__(self, message: str, *fields: str) -> None:
        super().__init__(message)
        self.fields = fields


class ModelError(Exception):
    """A model folder that cannot be read or written."""
