from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analytics.core.evaluation import evaluate
from analytics.core.study_folder import read_study
from ledger.commands import MugbookCommand, whole_number


class Command(MugbookCommand):
    help = "Score the rankers on a study folder's test searches. Needs no server."
    refusals = (ValueError,)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument(
            "--train",
            type=whole_number(0),
            metavar="N",
            help="use only the first N training searches",
        )
        parser.add_argument(
            "--select",
            type=whole_number(1),
            metavar="K",
            help="compare ways of selecting K features",
        )
        parser.add_argument(
            "--questions",
            type=whole_number(1),
            metavar="K",
            help="score an interview of K questions",
        )

    def handle(self, *, folder: Path, **options: Any) -> None:
        wanted = {name: options[name] for name in ("train", "select", "questions")}
        result = evaluate(read_study(folder), **wanted)
        scores = result["rankers"] | {
            f"{options['select']} by {method}": score
            for method, score in result.get("selection", {}).items()
        }
        if "interview" in result:
            scores[f"{options['questions']} questions"] = result["interview"]
        lines = [
            f"{result['photos']:,} photos, {result['searches']:,} test searches",
            f"{'':24}{'mean rank':>10}{'median':>9}{'top 10':>9}",
            *(
                f"{name:24}{s['mean_rank']:10.2f}{s['median_rank']:9.2f}{s['top10']:9.1%}"
                for name, s in scores.items()
            ),
        ]
        self.report(result, "\n".join(lines))
