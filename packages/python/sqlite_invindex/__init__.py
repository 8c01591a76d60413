"""invindex, an inverted index for SQLite."""

import sqlite3
from pathlib import Path

__all__ = ["load", "loadable_path", "own_tables"]


def loadable_path() -> str:
    """The absolute path of the extension."""
    # Its suffix is that of the platform that the package was built for.
    [library] = Path(__file__).resolve().parent.glob("invindex.*")
    return str(library)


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
    except connection.OperationalError:  # sqlite-utils may use pysqlite3, which has its own
        # Being refused is the only way to learn that loading is off.
        connection.enable_load_extension(True)
        try:
            connection.load_extension(loadable_path())
        finally:
            connection.enable_load_extension(False)


def own_tables(connection: sqlite3.Connection, schema: str = "main") -> list[str]:
    """The sorted names of the indexes in a schema, and of the tables and views that they made."""
    cursor = connection.cursor()
    cursor.row_factory = None
    return [name for name, in cursor.execute(_own_tables_query(schema))]


def _own_tables_query(schema: str) -> str:
    query = Path(__file__).with_name("own-tables.sql").read_text(encoding="utf-8")
    return query.replace("main.sqlite_master", '"%s".sqlite_master' % schema.replace('"', '""'))
