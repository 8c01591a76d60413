"""Loads invindex on each SQLite connection, and refreshes live indexes after migrations."""

from django.apps import AppConfig
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate

from sqlite_invindex import load


def load_on_connection(connection: BaseDatabaseWrapper, **_: object) -> None:
    if connection.vendor == "sqlite":
        load(connection.connection)


def refresh_indexes(using: str, **_: object) -> None:
    """Puts back the triggers that Django drops when it rebuilds a table."""
    if connections[using].vendor == "sqlite":
        with connections[using].cursor() as cursor:
            cursor.execute("SELECT invindex_refresh()")


class InvindexConfig(AppConfig):  # type: ignore[misc]
    name = "sqlite_invindex.django"
    label = "invindex"


# Not in ready(), since an app that comes earlier may have connected by then.
connection_created.connect(load_on_connection)
# For any sender, since Django sends this only for apps that have models.
post_migrate.connect(refresh_indexes)
