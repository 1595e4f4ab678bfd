"""The one kind of error that is not our bug."""


class BugcastError(Exception):
    """Bad usage or input. The message is one line that names the cause and, where there is one, the remedy."""
