from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connection

from hosting import cli
from hosting.local import processes
from ledger.refusals import Invalid
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Become one part of Mugbook, for a container or a service manager."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("part", choices=["web", "ranking", "jobs", "photos", "beat"])
        parser.add_argument("--bind", default="127.0.0.1:8000", help="the web server's address")

    def handle(self, *, part: str, bind: str, **_: Any) -> None:
        if cli.servers:
            raise Invalid("`serve` needs DATABASE_URL and REDIS_URL. With local servers, use `up`.")
        connection.close()
        parts = {
            "web": processes.web(bind),
            "ranking": processes.ranking_worker(),
            "jobs": processes.job_worker(),
            "photos": processes.photo_worker(),
            "beat": processes.beat(settings.HOME),
        }
        parts[part].take_over()
