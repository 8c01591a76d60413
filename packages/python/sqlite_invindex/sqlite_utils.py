"""The plug-in that sqlite-utils finds through this package's entry point."""

import sqlite3

from sqlite_utils import hookimpl

from sqlite_invindex import load


@hookimpl  # type: ignore[misc]
def prepare_connection(conn: sqlite3.Connection) -> None:
    load(conn)
