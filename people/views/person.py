from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from people.bulletin import print_bulletin
from people.profile import descriptors_in, profile_of
from web.requests import case_named, needs
from witnesses.models import Case
from witnesses.queries.access import every
from witnesses.queries.involvement import involvements


@needs(Right.READ_OFFENDERS)
def person_page(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    profile, case = profile_of(act, id), case_behind(request, act)
    person = profile.person
    if person.id != id:
        return redirect(reverse("person", args=[person.id], query=request.GET))
    log_access(act, what=Access.What.READ, subject=person.id, case=case.id if case else None)
    context = {
        "profile": profile,
        "person": person,
        "case": case,
        "bookings": [(each, descriptors_in(each)) for each in profile.bookings],
        "involvements": involvements(act, [person.id]).get(person.id, []),
    }
    return render(request, "people/person.html", context)


@needs(Right.READ_OFFENDERS)
def bulletin(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    case = case_behind(request, act)
    return HttpResponse(
        print_bulletin(act, offender=id, case=case.id if case else None),
        content_type="application/pdf",
        headers={"Content-Disposition": f'inline; filename="bulletin-{id.hex[:8]}.pdf"'},
    )


def case_behind(request: HttpRequest, act: Act) -> Case | None:
    """The one from which the user came, if they may see it."""
    return every(act, Case).filter(id__in=[case_named(request)]).first()
