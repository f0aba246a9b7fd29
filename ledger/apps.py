from importlib import import_module
from importlib.util import find_spec

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate

from ledger import privileges


class LedgerApp(AppConfig):
    name = "ledger"

    def ready(self) -> None:
        # Lowest app first, so that a handler can rely on the projections below its own.
        for app in reversed(list(apps.get_app_configs())):
            if find_spec(f"{app.name}.projections"):
                import_module(f"{app.name}.projections")
        post_migrate.connect(privileges.grant, sender=self)
