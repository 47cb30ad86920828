"""What the package raises. A file that cannot be opened raises the usual `OSError`."""


class OrthantError(Exception):
    """The base of the package's exceptions. On its own it reports an internal fault."""


class InputError(OrthantError, ValueError):
    """A formula, claim, option or array is not acceptable. The message says where and why."""


class UndecidedError(OrthantError):
    """There is no result, because a limit was reached or no method applies."""


class UndecidedWarning(UserWarning):
    """A result falls short: an enclosure is wider than was asked, or a fit is in doubt."""
