"""One transaction, with all its locks taken once and in order, so that none can deadlock."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import connection, transaction


@contextmanager
def locked(*names: str, shared: Sequence[str] = ()) -> Iterator[None]:
    """Lock names, not rows: the row that two requests race to create does not exist yet."""
    with transaction.atomic():
        # On SQLite a transaction begins by taking the only write lock there is.
        if connection.vendor == "postgresql":
            # Callers give them widest first, and so all take them in the same order.
            calls = [f"pg_advisory_xact_lock_shared({key})" for key in map(_key, shared)]
            calls += [f"pg_advisory_xact_lock({key})" for key in map(_key, names)]
            with connection.cursor() as cursor:
                cursor.execute(f"SELECT {', '.join(calls)}")
        yield


@contextmanager
def steady_view() -> Iterator[None]:
    """Reads the database as it was at one moment, and holds up no writer meanwhile."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def _key(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:7])
