"""invindex, an inverted index for SQLite."""

import sqlite3
from pathlib import Path

__all__ = ["load", "loadable_path"]


def loadable_path() -> str:
    """The absolute path of the extension."""
    return str(Path(__file__).resolve().with_name("invindex.so"))


def load(connection: sqlite3.Connection) -> None:
    """Adds invindex to a connection, and leaves extension loading on or off, as it was."""
    if not hasattr(connection, "load_extension"):
        raise sqlite3.NotSupportedError(
            "this Python's sqlite3 module cannot load extensions, so it cannot load invindex; use "
            "Debian's or conda-forge's Python, or one configured with "
            "--enable-loadable-sqlite-extensions"
        )
    try:
        connection.load_extension(loadable_path())
    except sqlite3.OperationalError:
        # Being refused is the only way to learn that loading is off.
        connection.enable_load_extension(True)
        try:
            connection.load_extension(loadable_path())
        finally:
            connection.enable_load_extension(False)
