from importlib import import_module

from django.apps import AppConfig


class GovernanceConfig(AppConfig):
    name = "governance"

    def ready(self) -> None:
        # Importing a module registers its topics, listeners and job handlers.
        for module in ("accounts.events", "reviews.agents", "reviews.refresh"):
            import_module(f"governance.{module}")
