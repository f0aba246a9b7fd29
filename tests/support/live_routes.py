"""For each address that names a record, one that works in a given department."""

import re

from django.apps import apps

from accounts.models import ApiToken, DepartmentRecord
from ledger.models import Envelope
from tests.support.addresses import ID, attempt, filled, found_nothing, routes
from witnesses.models import Showing


def records(dept):
    """The id of the first and the last record of each kind, with the name of its kind."""
    department = dept.department
    found = {
        department.id: "department",
        Envelope.objects.filter(chain=department.id).first().id: "envelope",
    }
    found |= dict.fromkeys(
        ApiToken.objects.filter(user__department=department).values_list("id", flat=True), "token"
    )
    for kind in apps.get_models():
        if issubclass(kind, DepartmentRecord):
            rows = kind._default_manager.filter(department=department).order_by("position")
            found |= {row.pk: kind._meta.model_name for row in (rows.first(), rows.last()) if row}
    return found


def live_routes(dept, under="/"):
    client, kinds, found = dept.browser("everything"), records(dept), {}
    shown = Showing.objects.filter(department=dept.department).earliest("position")

    def works(address):
        response = attempt(client, "get", address)
        return not found_nothing(
            attempt(client, "post", address) if response.status_code == 405 else response
        )

    for route in routes():
        for_staff = route.startswith(under) and not re.match("/(api/v1/)?witness/", route)
        if for_staff and ID.search(route):
            # The likeliest ids first: those of a kind that the route names.
            named = route.partition("<")[0].replace("-", "").replace("people", "offender")
            ids = sorted(
                kinds, key=lambda id: -named.rfind(kinds[id].removeprefix("witness") or "witness")
            )
            candidates = ids if len(ID.findall(route)) == 1 else [shown.session_id, shown.id]
            found[route] = next(filter(works, filled(route, candidates)), None)
            assert found[route], f"nothing in the test's department can be opened at {route}"
    return found
