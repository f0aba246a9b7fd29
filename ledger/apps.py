from django.apps import AppConfig, apps
from django.conf import settings
from django.db.models.signals import post_migrate

from ledger import privileges, registry


class LedgerApp(AppConfig):
    name = "ledger"

    def ready(self) -> None:
        registry.load_events(app.name for app in apps.get_app_configs())
        registry.load_projections(settings.PROJECTIONS)
        post_migrate.connect(privileges.grant, sender=self)
