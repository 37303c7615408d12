"""The base of every error that is the input's fault, not the program's."""


class InputError(ValueError):
    """Bad input. The message names the cause; the command line prints it and exits with status 2."""
