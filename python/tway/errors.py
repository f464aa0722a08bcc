"""What tway raises. Each message is written for the user."""


class Error(Exception):
    """The base of tway's errors."""


class InputError(Error, ValueError):
    """Bad options, data or files."""


class ResourceError(Error, RuntimeError):
    """A limit or a resource: memory, no GPU, a failed write."""


class TwayWarning(UserWarning):
    """The input is probably not what was meant. `quiet=True` turns these off."""
