from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from accounts.acts import Act
from accounts.queries import department_named
from analytics.core.named_columns import BadFile
from analytics.core.score import score
from analytics.core.studies.folder import read_study
from hosting import health
from hosting.local import processes
from ledger.refusals import Refusal
from studies.operations import run_searches
from web.commands import MugbookCommand, whole_number


class Command(MugbookCommand):
    help = "Run a loaded study's searches as drills, through the real operations and a worker."
    refusals = (Refusal, BadFile)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument("--department", required=True, metavar="SLUG")
        parser.add_argument("--split", choices=["test", "train"], default="test")
        parser.add_argument("--limit", type=whole_number(1), metavar="N", help="only the first N")

    def handle(
        self, *, folder: Path, department: str, split: str, limit: int | None, **_: Any
    ) -> None:
        study, act = read_study(folder), Act.by_system(department_named(department))
        with _a_ranking_worker():
            found = run_searches(act, study, split=split, limit=limit)
        ranks = [rank for rank in found if rank is not None]
        if not ranks:
            raise CommandError(f"The study has no {split} search with a coded target to score.")
        result = {
            "searches": len(ranks),
            "unscored": len(found) - len(ranks),
            **score(np.array(ranks)),
        }
        self.report(
            result,
            "{searches:,} searches: mean rank {mean_rank:.2f}, median {median_rank:.2f}, "
            "{top10:.1%} in the top ten.".format(**result),
        )


@contextmanager
def _a_ranking_worker() -> Iterator[None]:
    """The installation's own if it is running, or else one for this command alone."""
    needed = [processes.ranking_worker()] if health.queue_problem() else []
    with processes.running(settings.HOME, needed):
        yield
