from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from ledger.validation import changed_fields, check_fields
from witnesses.events.wording import WordingPublished, WordingText
from witnesses.instruction_versions import MOST_WORDINGS
from witnesses.instructions import wording_in_use
from witnesses.models import Wording

MOST_STATEMENTS = 12


@operation(Right.MANAGE_DEPARTMENT)
def publish_wording(act: Act, *, text: WordingText, replaces: int | None = None) -> UUID:
    """Empty text leaves Mugbook's instructions alone. `replaces` is the number last seen, or 0."""
    check_fields(Wording, dict(text))
    tidy = {name: _tidied(name, typed) for name, typed in text}
    for name in ("viewing", "lineup"):
        if tidy[f"{name}_in_spanish"] and not tidy[name]:
            raise Invalid("Give the English too, so that every witness is told it.", field=name)
    current = wording_in_use(act.department.id) or Wording(number=0)
    if replaces not in (None, current.number):
        raise Conflict(f"{current} came into use meanwhile. Read it, and then start again.")
    if not changed_fields(current, tidy):
        raise Conflict("This is the wording that is already in use.")
    if current.number >= MOST_WORDINGS:
        raise Conflict(f"A department can have at most {MOST_WORDINGS} wordings.")
    return act.create(WordingPublished(number=current.number + 1, text=WordingText(**tidy)))


def _tidied(name: str, typed: str) -> str:
    lines = [line for each in typed.splitlines() if (line := " ".join(each.split()))]
    if len(lines) > MOST_STATEMENTS:
        raise Invalid(f"Use at most {MOST_STATEMENTS} statements, one a line.", field=name)
    return "\n".join(lines)
