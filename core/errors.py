"""Failures that a user can act on. Each message is one sentence: the cause, then the remedy."""


class QuothError(Exception):
    """Shown to the user as it is, without a traceback."""


class InvalidInputError(QuothError):
    """The request itself is at fault."""


class TooLargeError(InvalidInputError):
    """The input is past a stated limit."""


class UnreadableFileError(InvalidInputError):
    """A file yields no text. The message leaves out the file's name, which callers add."""


class NotFoundError(QuothError):
    """The thing does not exist, or is not the acting user's to see."""


class ConflictError(QuothError):
    """Going on would replace or remove something that the user may not mean."""


class UnavailableError(QuothError):
    """The database, the broker or a model cannot be had right now."""
