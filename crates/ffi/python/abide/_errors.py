class AbideError(Exception):
    """The engine could not do a job. It stays usable. A broken rule is a result, not an error."""


class InvalidError(AbideError, ValueError):
    """An argument cannot be used."""
