"""The lineup builder: one screen, before its lineup exists and after."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.refusals import Invalid
from mugshots import images, storage
from mugshots.events.photos import Framing
from mugshots.models import Offender
from mugshots.queries import current_catalogue
from mugshots.search.finding import Search
from mugshots.search.forms import PeopleSearchForm
from mugshots.views import jpeg_response
from web.forms import ReasonForm
from web.requests import needs, posted
from witnesses.forms.lineup_changes import CHANGES, AskForm, CropForm, PlacedCoverForm
from witnesses.forms.new_lineup import Choices, NewLineupForm
from witnesses.models import Lineup
from witnesses.operations import lineup_changes, lineups, overrides
from witnesses.operations.lineup_obstacles import (
    Review,
    changing_obstacles,
    draft_obstacles,
    plan_obstacles,
    suspect_photo_obstacles,
)
from witnesses.queries.access import find
from witnesses.queries.faces import faces_shown, person_of, suspect_person
from witnesses.queries.lineup_photos import as_shown, photos_of, source_of
from witnesses.queries.links import carriable
from witnesses.queries.obstacles import refuse
from witnesses.terms import Decision
from witnesses.views.form_page import form_page

PEOPLE_OFFERED = 8
# Times chance at which mock witnesses picking the suspect earns a warning.
BIASED = 2


@needs(Right.WORK_CASES)
def new_lineup(request: HttpRequest, act: Act) -> HttpResponse:
    choices = Choices(act, request.GET)
    plan, form = choices.plan, NewLineupForm(posted(request), choices)
    if not (plan.case or plan.offender):
        return redirect("cases")
    if plan.offender:
        case = plan.case.id if plan.case else None
        log_access(act, what=Access.What.READ, subject=plan.offender.id, case=case)
    return form_page(
        request,
        form,
        lambda: lineups.build_lineup(
            act, **choices.arguments, **form.arguments, beside_drafts=False
        ),
        title="Make a lineup",
        back=plan.case,
        then="lineup",
        template="witnesses/builder/new.html",
        obstacles=plan_obstacles(plan, has_words=True),
        choices=choices,
        plan=plan,
        person=suspect_person(plan.suspect) if plan.suspect else plan.offender,
        # Rule 1, for a witness who gives their words at the officer's desk.
        photo=plan.photo() if plan.is_described else None,
        can_carry=plan.case and choices.new_witness and carriable(act, plan.case.id).exists(),
        words=plan.words,
        answers=_answers(act, plan.description),
        places=range(
            1, 1 + (len(plan.like.fillers) if plan.like else act.department.lineup_fillers)
        ),
        **_people_found(request, act, choices),
    )


def _people_found(request: HttpRequest, act: Act, choices: Choices) -> dict[str, Any]:
    finder, case = PeopleSearchForm(request.GET), choices.plan.case
    if choices.person or not (case and finder.is_valid() and finder.text):
        return {"finder": finder}
    found = Search(act, finder.text).first(PEOPLE_OFFERED)
    log_access(act, what=Access.What.SEARCHED, case=case.id, note="a suspect for a lineup")
    held = Offender.objects.in_bulk(found)
    return {"finder": finder, "found": [(held[id], person_of(case, id)) for id in found]}


def _answers(act: Act, description: Mapping[str, int]) -> list[tuple[str, str]]:
    """Each feature that the witness answered, with the answer in words."""
    return [
        (entry.label, entry.point_words[level - 1] or f"{level} (1 {entry.low}, 5 {entry.high})")
        for key, entry in current_catalogue(act.department.id).entries.items()
        if (level := description.get(key))
    ]


@needs(Right.WORK_CASES)
def lineup_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    lineup, sent = find(act, Lineup, id), None
    if request.method == "POST":
        if not (kind := CHANGES.get(request.POST.get("change", ""))):
            raise Invalid("There is no such change to a lineup.")
        sent = kind(request.POST)
        if sent.carry_out(lambda: sent.change(act, lineup)):
            return redirect(request.get_full_path())
    # The version comes first, so that it is never newer than what the page shows.
    version, lineup = act.version_of(id), find(act, Lineup, id)
    if lineup.session and not sent:
        return redirect(lineup.session)
    review = Review(lineup)
    context = as_it_stands(act, review) | {"version": version, "sent": sent}
    if lineup.is_draft:
        context |= _readiness(review) | _controls(request, act, review)
        context["ask"] = sent if isinstance(sent, AskForm) else AskForm()
    return render(request, "witnesses/builder/lineup.html", context)


def as_it_stands(act: Act, review: Review) -> dict[str, Any]:
    """The photos with their flags, the witness's words and the fairness, for whoever judges it."""
    lineup = review.lineup
    assessment = review.assessment if lineup.is_draft else None
    unfit, differs = (review.unfit, assessment.differs) if assessment else ({}, {})
    faces = faces_shown(act.department.id, lineup.members)
    return {
        "lineup": lineup,
        "members": [(face, unfit.get(n), differs.get(n)) for n, face in enumerate(faces)],
        "assessment": assessment,
        "biased": assessment and assessment.fairness.suspect_share * len(faces) > BIASED,
        "words": review.words,
        "answers": _answers(act, lineup.description),
    }


def _readiness(review: Review) -> dict[str, Any]:
    asked = list(overrides.for_lineup(review.lineup))
    latest = {each.kind: each for each in asked}
    needed = [(why, latest.get(kind)) for kind, why in review.departures.items()]
    decisions = {override.decision if override else None for _, override in needed}
    faults = list(review.faults())
    return {
        "obstacles": faults,
        "departures": needed,
        "unasked": not decisions <= set(overrides.STANDING),
        "standing": any(each.decision in overrides.STANDING for each in asked),
        "stopped": bool(faults or decisions - {Decision.GRANTED}),
    }


def _controls(request: HttpRequest, act: Act, review: Review) -> dict[str, Any]:
    lineup = review.lineup
    if any(changing_obstacles(lineup)):
        return {}
    controls = {"changeable": True, "photos": photos_of(lineup.suspect)}
    if review.photo_obstacles or not (source := source_of(lineup)):
        return controls
    finder = PeopleSearchForm(request.GET)
    wanted = (finder.text, finder.filters) if finder.is_valid() else ()
    return controls | {
        "finder": finder,
        "candidates": lineup_changes.candidates(act, lineup, review.search, *wanted),
        "crop": CropForm(initial=lineup.framing or source.framing or Framing().model_dump()),
        "cover": PlacedCoverForm(),
    }


@needs(Right.WORK_CASES)
def member_image(request: HttpRequest, act: Act, id: UUID, number: int) -> HttpResponse:
    return jpeg_response(lambda: as_shown(find(act, Lineup, id), number))


@needs(Right.WORK_CASES)
def uncropped_image(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    lineup = find(act, Lineup, id)
    refuse(suspect_photo_obstacles(lineup))
    source = source_of(lineup)
    assert source
    return jpeg_response(
        lambda: images.uncropped(storage.read(act.department.id, source.original_sha256))
    )


@needs(Right.WORK_CASES)
def discard(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    lineup, form = find(act, Lineup, id), ReasonForm(posted(request))
    return form_page(
        request,
        form,
        lambda: lineup_changes.discard_lineup(act, lineup=id, **form.arguments),
        title="Discard the lineup",
        button="Discard it",
        back=lineup.case,
        obstacles=draft_obstacles(lineup),
        person=suspect_person(lineup.suspect),
    )
