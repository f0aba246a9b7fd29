"""A request that succeeds, for every route of the API that takes more than a GET."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import count
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from rest_framework.test import APIClient

from accounts.operations import sign_ins
from accounts.sign_on.claims import Identity
from analytics.operations.nightly import run_nightly
from mugshots.models import Duplicate
from mugshots.operations import codings, merges, photos
from mugshots.operations.imports import jobs
from orders.operations import expungement
from retrieval.operations import choose_ranker
from retrieval.queries import set_in_force
from tests.support.drivers import CONDITIONS, PASSWORD, WitnessDriver, look, picture
from tests.support.presenting import ON_THE_FORM
from tests.support.sign_in import enrol
from witnesses import instructions
from witnesses.operations import (
    assignments,
    cases,
    credentials,
    descriptions,
    drills,
    links,
    overrides,
    reports,
    sessions,
)
from witnesses.queries.redactions import find_subject, flags_due, mentions
from workbench import operations

SURNAME, NUMBER = "Quenneville", "QV-904"
REASON = {"reason": "A reason"}
NOTED = CONDITIONS.model_dump(exclude_defaults=True, mode="json")
_numbers = count(100)


@dataclass
class Write:
    id: Any = None
    body: dict = field(default_factory=dict)
    # By default, a member of staff who holds every role.
    client: APIClient | None = None


class Scene:
    """One request's circumstances. Most concern `person`, whom the test seals and expunges."""

    def __init__(self, dept):
        self.dept, self.user = dept, dept.user("coder")
        self.number = f"{NUMBER}{next(_numbers)}"
        self.photo = dept.book(look(*[3] * 6), surname=SURNAME, booking_number=self.number)
        self.booking, self.person = self.photo.booking_id, self.photo.booking.offender_id

    @cached_property
    def other(self):
        return self.dept.book()

    @property
    def act(self):
        return self.dept.act("everything")

    @cached_property
    def case(self):
        return self.dept.log_case()

    @cached_property
    def witness(self):
        return self.dept.add_witness(self.case)

    @cached_property
    def viewer(self):
        return self.dept.start_session(self.witness)

    @cached_property
    def suspect(self):
        self.dept.start_session(self.witness, kind="description").view()
        return self.dept.suspect(self.case, self.photo)

    @cached_property
    def lineup(self):
        return self.dept.lineup(self.witness, self.suspect)

    @cached_property
    def linked(self):
        links.link_cases(self.act, case=self.case, other=(other := self.dept.log_case()))
        return other

    @cached_property
    def assignment(self):
        """To the member of staff who sends the requests."""
        act = self.dept.act("investigator")
        return assignments.assign_lineup(act, lineup=self.lineup, officer=self.act.user.id)

    def presenting(self, **options):
        act = assignments.own_assignment(self.act, self.assignment)
        return WitnessDriver(
            self.dept,
            assignments.start_lineup(act, lineup=self.lineup, conditions=CONDITIONS, **options),
        )

    def pair(self):
        for _ in range(2):
            self.dept.book(surname="Namesake", birth_date=date(1980, 1, 1))
        return Duplicate.objects.filter(department=self.dept.department).first().id

    def coding(self):
        return codings.record_coding(self.act, photo=self.photo.id, values=look(1))

    def job(self):
        return jobs.upload(self.act, kind="roster", file=roster(), photos=None)

    def task(self):
        self.dept.book()
        (claim, *_) = operations.take_tasks(self.act, quick=False)
        return {"photo": claim.photo_id, "values": dict.fromkeys(claim.features, 2)}

    def as_witness(self, viewer, **body):
        return Write(body=body, client=viewer.api())


def roster():
    return SimpleUploadedFile("roster.csv", b"Booking,Name\nI-1,Somebody\n")


def _unlock(s):
    for _ in range(5):
        sign_ins.record_failure(s.user, wrong="password", at=timezone.now())
    return Write(s.user.id)


def _reset(s):
    enrol(s.user)
    return Write(s.user.id)


def _token(s):
    body = {"username": s.user.username, "password": PASSWORD, "code": enrol(s.user)[0]}
    return Write(body=body, client=APIClient())


def _undo_merge(s):
    merges.merge(s.act, offender=s.other.booking.offender_id, into=s.person)
    return Write(s.other.booking.offender_id)


def _reinstate(s):
    return Write(photos.withdraw_photo(s.act, photo=s.photo.id, **REASON), REASON)


def _restore(s):
    run_nightly(s.act)
    earlier = set_in_force(s.dept.department.id)
    body = {"pinned": ["lips"], "excluded": []}
    s.dept.api("everything").post("/api/v1/ranking/constraints/", body)
    return Write(earlier.id, REASON)


def _release(s):
    choose_ranker(s.act, name="matches", **REASON)
    return Write()


def _find_words(s, subject):
    _redact(s, subject)
    return Write(subject, {"reference": "E-1", "words": ["Knows"]})


def _redact(s, subject):
    gone = s.dept.book(surname="Jorvikson").booking.offender_id
    sessions.abandon_session(s.act, session=s.viewer.id, reason="Knows Jorvikson")
    expungement.expunge(s.act, subject=gone, reference="E-1")
    (flag,) = flags_due(s.dept.department.id, s.case)
    found = [mention.id for mention in mentions(find_subject(s.act, s.case), flag)]
    return Write(subject, {"reference": "E-1", "black_out": found})


def _paper(s):
    body = {"text": "Tall", "taken_at": timezone.now(), "taken_by": "Me", "after_photos": False}
    return Write(s.dept.start_session(s.witness, kind="description").id, body)


def _adjudicate(s):
    body = {"finding": "confirmed", "basis": "DNA", "independent": True, "offender": s.person}
    return Write(s.viewer.view().finish(picked=1).id, body)


def _result(s):
    s.dept.present(s.lineup, on_paper=True)
    body = {"instructed": True, "verdict": "picked", "picked": 1, "percent": 80, "words": "Sure"}
    return Write(s.lineup, body)


def _decide(s):
    asker = s.dept.act("investigator")
    asked = overrides.request_override(asker, witness=s.witness, kind="repeat", **REASON)
    return Write(asked, {"granted": True, **REASON})


def _acknowledge(s):
    descriptions.give_statement(s.viewer.act, text="Tall")
    return s.as_witness(s.viewer, version=instructions.VERSION)


def _view(s):
    descriptions.give_answers(s.viewer.begin().act, answers=look(3))
    return s.as_witness(s.viewer)


def _code(s):
    code = credentials.issue_code(s.act, session=s.viewer.id).text
    return Write(body={"code": code}, client=APIClient())


def _undo_link(s):
    identity = Identity(
        subject="1", name="Coder", second_factor=False, authenticated_at=None, proof="its password"
    )
    code = enrol(s.user)[0]
    sign_ins.admit(s.user, first="single sign-on", code=code, at=timezone.now(), identity=identity)
    return Write(s.user.sign_on_links.get().id)


def _after_starting(body, **options):
    def write(s):
        s.presenting(**options)
        return Write(s.assignment, body)

    return write


def _sign_assigned(s):
    session = s.presenting().acknowledge().finish(picked=1).id
    reports.export_report(assignments.own_assignment(s.act, s.assignment), session=session)
    return Write(s.assignment)


def _sign_own(s):
    session = s.viewer.view().finish(picked=1).id
    reports.export_report(s.dept.act("investigator"), session=session)
    return Write(session, client=s.dept.api("investigator"))


def _face():
    return SimpleUploadedFile("new.jpg", picture(next(_numbers)))


WRITES = {
    "POST token/": _token,
    "DELETE token/": lambda s: Write(client=s.dept.api("coder")),
    "PATCH departments/ID/": lambda s: Write(s.dept.department.id, {"name": "Renamed"}),
    "POST users/": lambda s: Write(
        body={"username": "newcomer", "roles": ["coder"], "password": PASSWORD}
    ),
    "PATCH users/ID/": lambda s: Write(s.user.id, {"full_name": "A Coder"}),
    "POST users/ID/unlock/": _unlock,
    "POST users/ID/reset-second-factor/": _reset,
    "POST sign-on-links/ID/undo/": _undo_link,
    "POST single-sign-on/": lambda s: Write(body={"accept_second_factor": True}),
    "POST wordings/": lambda s: Write(body={"lineup": "Take your time."}),
    "PATCH feed/": lambda s: Write(body={"on": True}),
    "POST people/ID/aliases/": lambda s: Write(s.person, {"aliases": ["Smoke"]}),
    "POST catalogues/": lambda s: Write(
        body={"features": [{"key": "new", "label": "New", "low": "a", "high": "b"}]}
    ),
    "POST catalogues/offer/": lambda s: Write(),
    "POST catalogues/try/": lambda s: Write(body={"sentence": "A tall man."}),
    "POST offenders/": lambda s: Write(body={"surname": "Newcomer"}),
    "PATCH offenders/ID/": lambda s: Write(s.person, {"given_names": "Al"}),
    "POST offenders/ID/merge/": lambda s: Write(s.other.booking.offender_id, {"into": s.person}),
    "POST offenders/ID/undo-merge/": _undo_merge,
    "POST bookings/": lambda s: Write(
        body={"offender": s.person, "booking_number": s.number + "B"}
    ),
    "PATCH bookings/ID/": lambda s: Write(s.booking, {"height_cm": 180}),
    "POST bookings/ID/retain/": lambda s: Write(s.booking, {"years": 1, **REASON}),
    "POST photos/": lambda s: Write(body={"booking": s.booking, "file": _face()}),
    "PATCH photos/ID/": lambda s: Write(s.photo.id, {"taken_on": "2020-01-01"}),
    "POST photos/ID/move/": lambda s: Write(s.other.id, {"booking": s.booking}),
    "POST photos/ID/reframe/": lambda s: Write(s.photo.id, {"turns": 1}),
    "POST photos/ID/withdraw/": lambda s: Write(s.photo.id, REASON),
    "POST photos/ID/reinstate/": _reinstate,
    "POST codings/": lambda s: Write(body={"photo": s.photo.id, "values": look(1)}),
    "PATCH codings/ID/": lambda s: Write(s.coding(), {"values": look(2)}),
    "POST codings/ID/withdraw/": lambda s: Write(s.coding(), REASON),
    "POST workbench/tasks/": lambda s: Write(body={"quick": False}),
    "POST workbench/draft/": lambda s: Write(body=s.task()),
    "POST workbench/finish/": lambda s: Write(body=s.task()),
    "POST workbench/skip/": lambda s: Write(body={"photo": s.task()["photo"]}),
    "POST duplicates/ID/merge/": lambda s: Write(s.pair()),
    "POST duplicates/ID/dismiss/": lambda s: Write(s.pair()),
    "POST orders/": lambda s: Write(
        body={
            "action": "expunge",
            "subject": s.other.booking_id,
            "reference": "O-1",
            "password": PASSWORD,
        }
    ),
    "POST orders/preview/": lambda s: Write(body={"subject": s.other.booking_id}),
    "POST imports/": lambda s: Write(body={"file": roster()}),
    "POST imports/ID/preview/": lambda s: Write(s.job(), {"date_order": "dmy"}),
    "POST imports/ID/confirm/": lambda s: Write(s.job(), {"remember": True}),
    "POST imports/ID/discard/": lambda s: Write(s.job()),
    "POST ranking/ranker/": lambda s: Write(body={"name": "matches", **REASON}),
    "POST ranking/constraints/": lambda s: Write(body={"pinned": ["lips"], "excluded": []}),
    "POST ranking/release/": _release,
    "POST feature-sets/ID/restore/": _restore,
    "POST nightly-runs/": lambda s: Write(),
    "POST cases/": lambda s: Write(
        body={"number": "N-1", "offence": "Theft", "occurred_on": "2024-01-01"}
    ),
    "PATCH cases/ID/": lambda s: Write(s.case, {"offence": "Arson"}),
    "POST cases/ID/close/": lambda s: Write(s.case, REASON),
    "POST cases/ID/reopen/": lambda s: Write(
        cases.close_case(s.act, case=s.case, **REASON), REASON
    ),
    "POST cases/ID/perpetrators/": lambda s: Write(s.case, {"label": "The driver"}),
    "POST cases/ID/pack/": lambda s: Write(s.case, {"pdf_only": True}),
    "POST cases/ID/pack-preview/": lambda s: Write(s.case, {"hide": ["Robbery"]}),
    "POST cases/ID/find-words/": lambda s: _find_words(s, s.case),
    "POST cases/ID/redact/": lambda s: _redact(s, s.case),
    "POST cases/ID/link/": lambda s: Write(s.case, {"other": s.dept.log_case()}),
    "POST cases/ID/unlink/": lambda s: Write(s.case, {"other": s.linked}),
    "POST witnesses/ID/carry/": lambda s: Write(s.witness, {"case": s.linked}),
    "POST witnesses/": lambda s: Write(body={"case": s.case, "name": "Wren"}),
    "PATCH witnesses/ID/": lambda s: Write(s.witness, {"name": "Robin"}),
    "POST sessions/": lambda s: Write(body={"witness": s.witness, "conditions": NOTED}),
    "POST sessions/drill/": lambda s: Write(body={"photo": s.photo.id}),
    "POST sessions/ID/conditions/": lambda s: Write(s.viewer.id, NOTED | {"view": "Dusk"}),
    "POST sessions/ID/paper/": _paper,
    "POST sessions/ID/code/": lambda s: Write(s.viewer.id),
    "POST sessions/ID/read/": lambda s: Write(s.viewer.id, {"text": "A man of 30"}),
    "POST sessions/ID/coverage/": lambda s: Write(s.viewer.id, {"sex": "M"}),
    "POST sessions/ID/filters/": lambda s: Write(s.viewer.id, {"sex": "M"}),
    "POST sessions/ID/abandon/": lambda s: Write(s.viewer.id, REASON),
    "POST sessions/ID/adjudicate/": _adjudicate,
    "POST sessions/ID/find-words/": lambda s: _find_words(s, s.viewer.id),
    "POST sessions/ID/redact/": lambda s: _redact(s, s.viewer.id),
    "POST suspects/": lambda s: Write(
        body={"case": s.case, "offender": s.person, "grounds": "DNA"}
    ),
    "POST suspects/ID/rate/": lambda s: Write(s.dept.suspect(s.case), {"looks": look(1)}),
    "POST suspects/ID/replace/": lambda s: Write(
        s.dept.suspect(s.case), {"file": _face(), **REASON}
    ),
    "POST suspects/ID/reframe/": lambda s: Write(s.dept.suspect(s.case), {"zoom": 1.5}),
    "POST suspects/ID/clear/": lambda s: Write(s.suspect, REASON),
    "POST lineups/": lambda s: Write(
        body={"witness": s.witness, "suspect": s.suspect, "grounds": "DNA", "independent": True}
    ),
    "POST lineups/ID/swap/": lambda s: Write(s.lineup, {"number": 1}),
    "POST lineups/ID/discard/": lambda s: Write(s.lineup, REASON),
    "POST lineups/ID/start/": lambda s: Write(s.lineup, {"conditions": NOTED}),
    "POST lineups/ID/result/": _result,
    "POST lineups/ID/choose/": lambda s: Write(s.lineup, {"framing": {"zoom": 1.1}}),
    "POST lineups/ID/change/": lambda s: Write(s.lineup, {"grey": True}),
    "POST assignments/": lambda s: Write(
        body={"lineup": s.lineup, "officer": s.dept.user("supervisor").id}
    ),
    "POST assignments/ID/take-back/": lambda s: Write(s.assignment),
    "POST assignments/ID/accept-warning/": lambda s: Write(s.assignment, {"open_case": False}),
    "POST assignments/ID/start/": lambda s: Write(s.assignment, {"conditions": NOTED}),
    "POST assignments/ID/conditions/": _after_starting(NOTED | {"view": "Dusk"}),
    "POST assignments/ID/code/": _after_starting({}),
    "POST assignments/ID/result/": _after_starting(ON_THE_FORM, on_paper=True),
    "POST assignments/ID/abandon/": _after_starting(REASON),
    "POST assignments/ID/sign/": _sign_assigned,
    "POST sessions/ID/sign/": _sign_own,
    "POST overrides/": lambda s: Write(body={"witness": s.witness, "kind": "repeat", **REASON}),
    "POST overrides/ID/decide/": _decide,
    "POST witness/token/": _code,
    "POST witness/target/": lambda s: s.as_witness(
        WitnessDriver(s.dept, drills.start_drill(s.act))
    ),
    "POST witness/language/": lambda s: s.as_witness(s.viewer, language="es"),
    "POST witness/statement/": lambda s: s.as_witness(s.viewer, text="Tall"),
    "POST witness/instructions/": _acknowledge,
    "POST witness/confirm/": lambda s: s.as_witness(s.viewer.begin(), sex="M", answers=look(3)),
    "POST witness/stood-out/": lambda s: s.as_witness(s.viewer.begin(), parts=[]),
    "POST witness/answers/": lambda s: s.as_witness(s.viewer.begin(), answers=look(3)),
    "POST witness/viewing/": _view,
    "POST witness/similar/": lambda s: s.as_witness(s.viewer.view(), number=1, similar=[2]),
    "POST witness/page/": lambda s: s.as_witness(s.viewer.view(), number=1, verdict="none"),
    "POST witness/resume/": lambda s: s.as_witness(
        s.viewer.view().answer("unanswered", then="stop")
    ),
    "POST witness/confidence/": lambda s: s.as_witness(
        s.viewer.view().answer("picked", picked=1), percent=50, words="Perhaps"
    ),
}
