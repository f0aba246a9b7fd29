"""The base of Mugbook's commands: JSON on request, and refusals without a traceback."""

import json
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from ledger.refusals import Refusal


class MugbookCommand(BaseCommand):
    requires_system_checks: list[str] = []
    # Errors whose message is written for the user.
    refusals: tuple[type[Exception], ...] = (Refusal,)

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print the result as JSON alone")
        return parser

    def execute(self, *args: Any, **options: Any) -> str | None:
        self._json = options.get("json", False)
        try:
            return super().execute(*args, **options)
        except self.refusals as refusal:
            raise CommandError(str(refusal)) from refusal
        except OSError as error:
            if error.filename is None:
                raise
            raise CommandError(f"{error.filename}: {error.strerror}.") from error

    def report(self, data: object, text: str) -> None:
        self.stdout.write(json.dumps(data, allow_nan=False, default=str) if self._json else text)


def whole_number(lowest: int, highest: int = 10**9) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isascii() and text.isdigit() and lowest <= int(text) <= highest):
            raise ArgumentTypeError(f"must be a whole number from {lowest} to {highest:,}")
        return int(text)

    return parse
