"""The Celery app, and what beat asks of it."""

import os
import sqlite3
from contextlib import closing

from celery import Celery
from celery.signals import worker_init
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "glitnir.settings")

app = Celery("glitnir")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
app.conf.beat_schedule = {
    "sweep": {"task": "glitnir.sweep", "schedule": 1.0, "options": {"expires": 10}},
    "checkpoint": {"task": "glitnir.checkpoint", "schedule": 60.0, "options": {"expires": 60}},
    "tidy": {"task": "glitnir.tidy_queue", "schedule": 600.0, "options": {"expires": 600}},
}


@worker_init.connect
def poll_briskly(**_: object) -> None:
    if settings.EMBEDDED_QUEUE:
        from kombu.transport.sqlalchemy import Transport

        # As an option, this would be passed on to SQLAlchemy and refused.
        Transport.polling_interval = 0.2


@app.task(name="glitnir.checkpoint")
def checkpoint() -> None:
    from evidence.ledger.checkpoints import sign_checkpoint  # needs the models to be loaded

    sign_checkpoint()


@app.task(name="glitnir.tidy_queue")
def tidy_queue() -> None:
    """The embedded transport hides the messages it has delivered, but never deletes them."""
    if settings.EMBEDDED_QUEUE:
        with closing(sqlite3.connect(settings.EMBEDDED_QUEUE, timeout=30)) as queue, queue:
            queue.execute("DELETE FROM kombu_message WHERE NOT visible")
