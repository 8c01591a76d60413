"""The plug-in that Datasette finds through this package's entry point."""

import sqlite3

from datasette import hookimpl

from sqlite_invindex import load


@hookimpl  # type: ignore[misc]
def prepare_connection(conn: sqlite3.Connection) -> None:
    load(conn)
