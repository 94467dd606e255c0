"""The errors that a user can mend."""


class InputError(ValueError):
    """An input that cannot be used. The message names the input, the value and what is allowed."""

    def __init__(self, message: str, *fields: str, red_flags: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.fields = fields
        # Red flags do not wait for a model, so a refusal carries them too.
        self.red_flags = red_flags


class IncompleteError(InputError):
    """Nothing is wrong, but there is not yet enough for a result."""


class UnitError(InputError):
    """A number that is impossible in the given unit, but possible in `likely_unit`."""

    likely_unit: str


class ModelError(Exception):
    """A model folder that cannot be read or written."""
