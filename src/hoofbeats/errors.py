"""Errors that a user can act on. Each message names the cause and the remedy."""


class HoofbeatsError(Exception):
    """The work cannot go on, though the input was sound: a wrong key, a spent quota, a full disk."""

    exit_status = 1


class InputError(HoofbeatsError):
    """An option or a file must be changed."""

    exit_status = 2
