from typing import Any

from django.core.management.base import CommandError, CommandParser

from accounts.acts import Act
from accounts.queries import department_named
from analytics.models import NightlyRun
from analytics.operations.nightly import run_nightly
from retrieval.queries import ranking_state, selected_features
from web.commands import MugbookCommand


class Command(MugbookCommand):
    help = "Do a department's nightly run now, and wait for it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--department", required=True, metavar="SLUG")

    def handle(self, *, department: str, **_: Any) -> None:
        act = Act.by_system(department_named(department))
        run = run_nightly(act)
        assert run
        if run.status != NightlyRun.Status.COMPLETED:
            raise CommandError(f"The run failed. {run.summary}")
        result = {
            "summary": run.summary,
            "ranker": ranking_state(act.department.id).model,
            "selected": selected_features(act.department),
        }
        self.report(result, run.summary)
