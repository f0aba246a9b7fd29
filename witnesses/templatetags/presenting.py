"""Two cards that other pages include."""

from typing import Any
from uuid import uuid4

from django import template

from web.requests import act_of
from witnesses.models import Lineup
from witnesses.queries import assignments
from witnesses.queries.standing_wording import sign

register = template.Library()


@register.inclusion_tag("witnesses/assign_or_present.html")
def assign_or_present(lineup: Lineup, stopped: bool = False) -> dict[str, Any]:
    """`stopped` is whether something must first be put right."""
    assigned = assignments.current(lineup)
    officers = assignments.officers_for(lineup) if assigned or not stopped else []
    signs = {each: sign(each, lineup.department) for each in officers}
    holder = next(
        (each for each in officers if assigned and each.user == assigned.officer_id), None
    )
    return {
        "lineup": lineup,
        "stopped": stopped,
        "assigned": assigned,
        "holder": holder,
        "lost": holder and signs[holder],
        "blind": [each for each in officers if not each.knew and each != holder],
        "others": [(each, why) for each, why in signs.items() if why and each != holder],
        "request_key": uuid4(),
    }


@register.inclusion_tag("witnesses/lineups_to_present.html", takes_context=True)
def lineups_to_present(context: template.Context) -> dict[str, Any]:
    return {"assignments": list(assignments.on_desk(act_of(context["request"])))}
