from importlib import import_module

from django.apps import AppConfig


class GlitnirConfig(AppConfig):
    name = "glitnir"

    def ready(self) -> None:
        # Jobs are handed to whichever Celery app is the default, so ours must exist by then.
        import_module("glitnir.celery")
