"""Builds one index with many machines: python -m sqlite_invindex.spark INPUT OUTPUT.db"""


class JobError(Exception):
    """A failure whose message is all that the user needs."""
