from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils import translation

from evidence.formats.language import translate_with


class EvidenceConfig(AppConfig):
    name = "evidence"

    def ready(self) -> None:
        from evidence.ledger.triggers import install_triggers

        translate_with(translation)
        post_migrate.connect(install_triggers, sender=self)
