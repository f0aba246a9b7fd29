from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analytics.core.lineups.detection import analyse
from analytics.core.lineups.pywitness import read_lineups
from analytics.core.named_columns import BadFile
from web.commands import MugbookCommand

FIGURES = {
    "correct_id_rate": "Correct ID rate",
    "false_id_rate": "False ID rate",
    "d_prime": "d'",
    "pauc": "Partial AUC",
}


class Command(MugbookCommand):
    help = "ID rates, d', ROC and partial AUC for a CSV in pyWitness's columns. Needs no server."
    refusals = (BadFile,)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--designated",
            action="store_true",
            help="the target-absent lineups had an innocent suspect, even if no one picked them",
        )

    def handle(self, *, file: Path, designated: bool, **options: Any) -> None:
        lineups = read_lineups(file)
        designated |= lineups.designated
        found = analyse(lineups.tally, designated=designated)
        assert found, "the reader insists on both kinds of lineup"
        figures = {name: getattr(found, name) for name in FIGURES}
        result = {name: figure["value"] for name, figure in figures.items()} | {
            "intervals": {name: [f["low"], f["high"]] for name, f in figures.items()},
            "target_present": found.present,
            "target_absent": found.absent,
            "innocent_suspect": "designated" if designated else "estimated",
            "roc": [point._asdict() for point in found.roc],
            "confidence_accuracy": [band._asdict() for band in found.cac],
        }
        lines = [
            f"{found.present:,} target-present and {found.absent:,} target-absent lineups",
            "False IDs are picks of the designated innocent suspect."
            if designated
            else "False IDs are estimated as target-absent filler picks over the lineup's size.",
            f"{'':16}{'value':>10}  95% interval",
            *(
                f"{FIGURES[name]:16}{f['value']:10.6f}  {f['low']:.6f} to {f['high']:.6f}"
                for name, f in figures.items()
            ),
        ]
        self.report(result, "\n".join(lines))
