"""What the officer who presents a lineup reads out."""

from witnesses import instructions
from witnesses.models import Lineup, WitnessSession
from witnesses.terms import Kind


def script_for(lineup: Lineup) -> tuple[str, ...]:
    """The witness's instructions, in their language, as they will also read them."""
    if lineup.session is None:
        to_come = WitnessSession(
            department=lineup.department, kind=Kind.LINEUP, language=lineup.witness.language
        )
        # On a copy, because setting one end of the relation sets the other.
        to_come.lineup = Lineup(mode=lineup.mode)
        return instructions.for_session(to_come, instructions.current_version(lineup.department_id))
    printed = lineup.on_paper and lineup.printed_version
    version = lineup.session.instructions_version or printed
    return instructions.for_session(
        lineup.session, version or instructions.current_version(lineup.department_id)
    )
