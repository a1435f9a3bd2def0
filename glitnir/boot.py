"""Brings Django up for a command on the server's machine, with the database migrated."""

import os

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def boot() -> None:
    os.umask(0o077)  # the database and the queue are as private as the keys
    os.environ["DJANGO_SETTINGS_MODULE"] = "glitnir.settings"
    django.setup()
    # `user add` may well be run while the first `serve` is still migrating.
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
