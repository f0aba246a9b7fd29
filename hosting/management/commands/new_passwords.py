from typing import Any

from django.conf import settings

from hosting.local.home import PASSWORDS
from hosting.local.servers import replace_passwords
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Give the local database and broker new passwords, in place of lost or leaked ones."

    def handle(self, **_: Any) -> None:
        replace_passwords(settings.HOME)
        self.report({"replaced": PASSWORDS}, f"Replaced {', '.join(PASSWORDS)}.")
