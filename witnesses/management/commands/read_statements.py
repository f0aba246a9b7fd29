import re
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from ledger.refusals import Invalid
from mugshots.importing.delimited import encoding_of
from web.commands import MugbookCommand
from witnesses.core.statements.proposals import Proposal, summary
from witnesses.core.statements.reader import read_statement
from witnesses.core.statements.vocabulary import Vocabulary, default_terms
from witnesses.limits import LONG_TEXT

MAX_BYTES = 50 * 2**20


class Command(MugbookCommand):
    help = (
        "Show what is read from each line of a text file, in English or Spanish, against the "
        f"default catalogue. A line may have {LONG_TEXT:,} characters. Needs no server."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        vocabulary = Vocabulary(default_terms())
        for statement in _statements(file):
            proposals = read_statement(statement, vocabulary)
            lines = [f"  {_in_words(each, statement)}" for each in proposals]
            self.report(summary(proposals), "\n".join([statement, *(lines or ["  nothing"])]))


def _statements(file: Path) -> list[str]:
    """A blank line is a statement that says nothing, so that the output lines up with the file."""
    with file.open("rb") as opened:
        content = opened.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Invalid(f"The file is larger than {MAX_BYTES // 2**20} MB. Read it in parts.")
    encoding = encoding_of(content) if content else "utf-8"
    if not encoding:
        raise Invalid("The file is not plain text. Save it as UTF-8, with one statement a line.")
    text = content.decode(encoding, errors="replace").lstrip("\ufeff").rstrip()
    lines = re.split(r"\r\n?|\n", text) if text else []
    for number, line in enumerate(lines, 1):
        if len(line) > LONG_TEXT:
            raise Invalid(f"Line {number} is longer than {LONG_TEXT:,} characters.")
    return lines


def _in_words(proposal: Proposal, statement: str) -> str:
    value = proposal.value
    shown = " to ".join(map(str, dict.fromkeys(value))) if isinstance(value, tuple) else value
    said = statement[proposal.start : proposal.end]
    return f"{proposal.key or proposal.fact}: {shown or 'no place given'}, from “{said}”"
