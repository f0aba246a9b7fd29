from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_migrate

from ledger import privileges, registry


class LedgerApp(AppConfig):
    name = "ledger"

    def ready(self) -> None:
        registry.load_projections(settings.PROJECTIONS)
        post_migrate.connect(privileges.grant, sender=self)
