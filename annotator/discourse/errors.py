"""The one error that every door shows to people as it is."""


class InputError(Exception):
    """What a person gave or asked for cannot be used. The message is one line that names the cause."""
