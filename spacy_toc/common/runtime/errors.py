"""The errors that users are meant to see."""


class InputError(ValueError):
    """Bad input. The message is one line that names the file and the cause."""


class InputTypeError(InputError, TypeError):
    """An argument or an attribute of the wrong type."""


def check_type(name: str, value: object, *kinds: type) -> None:
    """Refuse a value that is of none of the kinds."""
    if not isinstance(value, kinds):
        wanted = " or ".join(kind.__name__ for kind in kinds if kind is not type(None))
        raise InputTypeError(f"{name} must be of type {wanted}, not {type(value).__name__}")
