"""The exceptions. Each names `grab7` as its module, which is what a traceback shows."""


class Error(Exception):
    """The base of all of grab7's exceptions."""

    __module__ = "grab7"


class InputError(Error, ValueError):
    """The question is malformed."""

    __module__ = "grab7"


class InputTypeError(InputError, TypeError):
    """An argument has the wrong type, such as `float`."""

    __module__ = "grab7"


class NoAnswerError(Error, ArithmeticError):
    """The question is well formed, and what it asks for does not exist."""

    __module__ = "grab7"


class LimitError(Error):
    """The question is past a limit, or its answer could not be proven with bounded effort."""

    __module__ = "grab7"


class MemoryLimitError(LimitError):
    """The work needs more memory than the machine or the `budget` allows."""

    __module__ = "grab7"


class TimeLimitError(LimitError):
    """The work would take longer than the `budget` allows, which by default is an hour."""

    __module__ = "grab7"


class CheckFailedError(Error):
    """Two independent routes disagreed, so the answer was withheld."""

    __module__ = "grab7"


class InputWarning(UserWarning):
    """A note on how some text was read, such as a header that was skipped."""

    __module__ = "grab7"
