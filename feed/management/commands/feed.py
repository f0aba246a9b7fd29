from typing import Any

from django.core.management.base import CommandParser
from django.utils import timezone

from accounts.acts import Act
from accounts.queries import department_named
from feed import drop_folder, queries
from feed.operations import looking
from feed.operations.settings import set_feed
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Show how a department's feed of bookings stands, or change it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--department", required=True)
        switch = parser.add_mutually_exclusive_group()
        switch.add_argument("--on", action="store_true", default=None)
        switch.add_argument("--off", action="store_false", dest="on", default=None)
        parser.add_argument("--late-after", type=int, metavar="HOURS")
        parser.add_argument("--look", action="store_true", help="look at the folder once, now")

    def handle(self, **given: Any) -> None:
        department = department_named(given["department"])
        set_feed(Act.by_system(department), on=given["on"], late_after_hours=given["late_after"])
        if given["look"] or given["on"]:
            looking.look(department, at=timezone.now())
        status, folder = queries.status(department, timezone.now()), drop_folder.path_of(department)
        feed = status.feed
        facts = {"on": feed.on, "folder": folder, "last_arrival": feed.last_arrival}
        state = f"The feed is {'on' if feed.on else 'off'}, and its folder is {folder}"
        self.report(
            facts | {"late": status.late, "warnings": status.warnings},
            "\n".join([state, status.summary, *status.warnings]),
        )
