from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analytics.core.simulator import simulate
from analytics.core.studies.folder import write_study
from web.commands import MugbookCommand, whole_number


class Command(MugbookCommand):
    help = "Write a simulated study folder of 90 features, with a roster. Needs no server."
    refusals = (ValueError,)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("out", type=Path)
        parser.add_argument("--photos", type=whole_number(2, 5_000_000), default=1000)
        parser.add_argument("--seed", type=whole_number(0, 2**64), default=0)
        parser.add_argument("--train", type=whole_number(0, 10**6), default=300)
        parser.add_argument("--test", type=whole_number(0, 10**6), default=1000)
        parser.add_argument(
            "--second-codings", type=float, default=0.0, metavar="SHARE", help="coded twice, 0 to 1"
        )

    def handle(self, *, out: Path, **options: Any) -> None:
        wanted = {
            name: options[name] for name in ("photos", "seed", "train", "test", "second_codings")
        }
        write_study(simulate(**wanted).study, out)
        self.report(wanted, f"Wrote a simulated study of {wanted['photos']:,} photos to {out}.")
