"""A connection hook for SQLAlchemy, and a filter for Alembic."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from sqlalchemy import event
from sqlalchemy.engine import Connection, Engine

from sqlite_invindex import _own_tables_query, load, loadable_path

__all__ = ["load_on_connect", "without_own_tables"]


def load_on_connect(engine: Engine) -> None:
    """Adds invindex to each connection that the engine opens from here on.

    For an AsyncEngine, give its `sync_engine`.
    """
    event.listen(engine, "connect", _load_in_aiosqlite if engine.dialect.is_async else _load)


def without_own_tables(connection: Connection) -> Callable[[str | None, str, Any], bool]:
    """An `include_name` for Alembic's `context.configure`, which hides the tables of invindex."""

    # Not before Alembic asks: a query begins a transaction, and Alembic commits only its own.
    @cache
    def own_tables(schema: str) -> set[str]:
        return {name for name, in connection.exec_driver_sql(_own_tables_query(schema))}

    def include_name(name: str | None, kind: str, parents: Mapping[str, str | None]) -> bool:
        return kind != "table" or name not in own_tables(parents["schema_name"] or "main")

    return include_name


def _load(connection: Any, _record: object) -> None:
    load(connection)


def _load_in_aiosqlite(adapter: Any, _record: object) -> None:
    async def load_in(connection: Any) -> None:
        await connection.enable_load_extension(True)
        try:
            await connection.load_extension(loadable_path())
        finally:
            await connection.enable_load_extension(False)

    adapter.run_async(load_in)
