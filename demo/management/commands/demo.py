from django.conf import settings
from django.utils import timezone

from demo import seed
from hosting.local.home import provide_secrets, read_secret
from hosting.management.commands import up


class Command(up.Command):
    help = "Run everything, with a demonstration department of invented people."

    def prepare(self) -> list[str]:
        seeded = seed.is_seeded()
        provide_secrets(settings.HOME, ["demo"], in_use=["demo"] * seeded)
        secret = read_secret(settings.HOME, "demo")
        password = "-".join(secret[start : start + 4] for start in range(0, 16, 4))
        if not seeded:
            self.stderr.write("Drawing the demo's invented people. This happens once.", str)
            seed.seed(password=password, people=settings.DEMO_PEOPLE, at=timezone.now())
        return [
            "Choose “Try it as a witness”, or sign in as:",
            *(f"  {username:22}{password}" for username in seed.USERNAMES.values()),
        ]
