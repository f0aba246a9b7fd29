"""Cases whose right figures can be worked out by hand, and ways to read a dashboard."""

from datetime import timedelta

from analytics.evidence import load_evidence, load_gallery
from mugshots.queries import current_catalogue
from tests.support.drivers import WitnessDriver, look
from witnesses.operations import adjudications, drills, picks, sessions

# For the description below, the nth of these ranks nth.
LOOKS = [(1, 1), (1, 2), (2, 2), (1, 3), (2, 3), (3, 3), (3, 4), (4, 4), (4, 5), (5, 5)]
DESCRIPTION = look(1, 1)


def person(photo):
    return photo.booking.offender_id


def ranked_gallery(dept, **facts):
    """The last is a woman."""
    return [dept.book(look(*each), sex="MF"[each == LOOKS[-1]], **facts) for each in LOOKS]


def answer(viewer, pick=None, pages=1, confidence=70):
    """Pick that photo's person on meeting them, or else stop after so many pages."""
    while viewer.session.stage == "viewing":
        places = [each.place for each in viewer.on_page if pick and each.offender == person(pick)]
        pages -= 1
        if places:
            viewer.answer("picked", picked=places[0])
        else:
            viewer.answer(then="continue" if pick or pages or viewer.session.is_lineup else "stop")
    picks.state_confidence(viewer.act, percent=confidence, words="So sure")
    return viewer


def view(dept, pick=None, filters=None, **more):
    viewer = dept.start_session()
    if filters:
        sessions.set_filters(dept.act("investigator"), session=viewer.id, filters=filters)
    return answer(viewer.view(DESCRIPTION), pick, **more)


def adjudicate(viewer, photo, finding="confirmed", independent=True):
    adjudications.adjudicate(
        viewer.dept.act("investigator"),
        session=viewer.id,
        finding=finding,
        basis="DNA",
        independent=independent,
        offender=person(photo),
    )
    return viewer


def drill(dept, target, pick=None, **options):
    viewer = WitnessDriver(dept, drills.start_drill(dept.system, photo=target.id, **options))
    earlier = viewer.act
    earlier.at -= timedelta(hours=2)
    drills.show_target(earlier)
    viewer.begin()
    return answer(viewer.view(DESCRIPTION), pick)


def tables(dept, board, role="analyst", **filters):
    """Each panel's rows, by their first cell."""
    response = dept.api(role).get(f"/api/v1/dashboards/{board}/", filters)
    assert response.status_code == 200, response.content
    return {
        panel["key"]: {next(iter(row.values())): row for row in panel["rows"]}
        for panel in response.json()["panels"]
    }


def fraction(figure):
    """A rate as its count and its n."""
    return round((figure["value"] or 0) * figure["n"]), figure["n"]


def evidence_of(department):
    catalogue = current_catalogue(department.id)
    return load_evidence(department, catalogue, load_gallery(department, len(catalogue.keys)))
