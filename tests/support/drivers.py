"""A department to test in, built through the real operations."""

from datetime import date
from functools import cache
from io import BytesIO
from itertools import count
from uuid import UUID

import numpy as np
from django.test import Client
from django.utils import timezone
from PIL import Image
from rest_framework.test import APIClient

from accounts.acts import Act
from accounts.events import Policy, UserDetails
from accounts.models import User
from accounts.operations import add_user, change_policy, tokens
from accounts.roles import Role
from ledger.models import Chain
from mugshots import storage
from mugshots.core import packing
from mugshots.core.scale import Scale
from mugshots.events.records import BookingDetails, OffenderDetails
from mugshots.images import read_image
from mugshots.models import Photo
from mugshots.operations import codings, offenders, photos
from mugshots.operations.catalogue import open_department
from mugshots.operations.enrolment import Enrolment, enrol
from mugshots.queries import current_catalogue
from witnesses import instructions, steps
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.events.sessions import Conditions
from witnesses.models import WitnessSession
from witnesses.operations import (
    cases,
    credentials,
    descriptions,
    lineups,
    overrides,
    picks,
    sessions,
    suspects,
    viewing,
)
from witnesses.operations.redactions import redact
from witnesses.queries.redactions import find_subject, flags_due, mentions

PASSWORD = "a long enough password"
KEYS = ("nose", "chin", "brows", "hair", "ears", "lips")
SCALES = tuple(Scale(key=key, label=key.capitalize(), low="small", high="large") for key in KEYS)
INCIDENT = date(2024, 6, 1)
CONDITIONS = Conditions(
    view="Daylight, face to face",
    familiarity="stranger",
    present="One officer",
    why_not_blind="No one else is on duty",
    recording="Camera 1",
)
_numbers = count(1)


def picture(seed=0, size=(40, 50), format="JPEG", **options):
    """The bytes of an image that differs for each seed."""
    file = BytesIO()
    pixels = np.random.default_rng(seed).integers(0, 255, (5, 4, 3), dtype=np.uint8)
    Image.fromarray(pixels).resize(size).save(file, format, **options)
    return file.getvalue()


@cache
def portrait(seed, grey=128):
    """Framing a photo is most of what a booking costs, so departments share their pictures.

    Where the face would be they are all one grey, so that any can be a filler for another.
    """
    image, file = Image.open(BytesIO(picture(10_000 + seed))), BytesIO()
    image.paste((grey,) * 3, (12, 21, 28, 33))
    image.save(file, "JPEG")
    return read_image(BytesIO(file.getvalue()))


def look(*values):
    return dict(zip(KEYS, values, strict=False))


def redact_all(act, subject):
    """Black out every mention that the oldest waiting order flagged."""
    flag = flags_due(act.department.id, subject)[0]
    found = [mention.id for mention in mentions(find_subject(act, subject), flag)]
    return redact(act, subject=subject, reference=flag.reference, black_out=found)


class DepartmentDriver:
    def __init__(self, slug=None, scales=SCALES, **policy):
        self.slug = slug or f"dept-{next(_numbers)}"
        self._portraits = count()
        self.department = open_department(
            slug=self.slug,
            policy=Policy(name=self.slug, **policy),
            at=timezone.now(),
            scales=scales,
        )

    @property
    def system(self):
        return Act.by_system(self.department)

    @property
    def position(self):
        return Chain.objects.get(id=self.department.id).position

    def set_policy(self, **changes):
        current = {name: getattr(self.department, name) for name in Policy.model_fields}
        change_policy(self.system, policy=Policy(**current | changes))

    def user(self, role, name=None):
        """`role` may be "everything"."""
        username = f"{self.slug}-{name or role}"
        if not User.objects.filter(username=username).exists():
            roles = Role.values if role == "everything" else [role]
            add_user(
                self.system, details=UserDetails(username=username, roles=roles), password=PASSWORD
            )
        return User.objects.get(username=username)

    def act(self, role, name=None):
        return Act(self.department, self.user(role, name), timezone.now())

    def browser(self, role):
        client = Client()
        client.force_login(self.user(role))
        return client

    def api(self, role):
        token, _ = tokens.issue_token(self.user(role), at=timezone.now())
        return APIClient(headers={"Authorization": f"Bearer {token}"})

    def book(self, values=None, *, offender=None, taken_on=None, grey=128, **facts):
        """A booking with one photo, coded if `values` is given. Returns the photo."""
        number = next(_numbers)
        personal = {name: facts.pop(name) for name in OffenderDetails.model_fields if name in facts}
        details = OffenderDetails(**{"surname": f"Surname{number}", **personal})
        offender = offender or offenders.register_offender(self.system, details=details)
        details = BookingDetails(**{"booking_number": f"BK{number:06}", **facts})
        booking = offenders.record_booking(self.system, offender=offender, details=details)
        image = portrait(next(self._portraits), grey)
        photo = photos.add_photo(self.system, booking=booking, image=image, taken_on=taken_on)
        if values:
            codings.record_coding(self.system, photo=photo, values=values)
        return Photo.objects.get(id=photo)

    def fill(self, people, seed=0):
        levels = np.random.default_rng(seed).integers(1, 6, (people, len(KEYS))).tolist()
        return self.book_all([look(*row) for row in levels])

    def book_all(self, looks, **personal):
        """One new person for each look, in one append, which is far quicker than `book`."""
        keys, people = current_catalogue(self.department.id).keys, []
        for values in looks:
            number, image = next(_numbers), portrait(next(self._portraits), 128)
            storage.keep(self.department.id, image)
            people.append(
                Enrolment(
                    OffenderDetails(surname=f"Surname{number}", **personal),
                    BookingDetails(booking_number=f"BK{number:06}"),
                    [(None, packing.pack(keys, values))],
                    image.original_sha256,
                    image.shown_sha256,
                )
            )
        before = self.position
        enrol(self.system, people=people)
        added = Photo.objects.filter(department=self.department, position__gt=before)
        return list(added.order_by("position"))

    def log_case(self, **details):
        usual = {"number": f"C-{next(_numbers)}", "offence": "Robbery", "occurred_on": INCIDENT}
        return cases.log_case(self.act("investigator"), details=CaseDetails(**usual | details))

    def add_witness(self, case=None, name="Wren Testwitness"):
        details = WitnessDetails(name=name)
        return cases.add_witness(
            self.act("investigator"), case=case or self.log_case(), details=details
        )

    def start_session(self, witness=None, **options):
        options = {"witness": witness or self.add_witness(), "conditions": CONDITIONS, **options}
        return WitnessDriver(self, sessions.start_session(self.act("investigator"), **options))

    def suspect(self, case, photo=None, **options):
        """The person in `photo`, or else someone never booked."""
        unbooked = {"name": "Una Booked", "image": portrait(next(self._portraits))}
        who = {"offender": photo.booking.offender_id} if photo else unbooked
        act = self.act("investigator")
        return suspects.name_suspect(act, case=case, **{"grounds": "Fingerprints"} | who | options)

    def lineup(self, witness, suspect):
        act = self.act("investigator")
        return lineups.build_lineup(
            act, witness=witness, suspect=suspect, grounds="Fingerprints", independent=True
        )

    def present(self, lineup, **options):
        act = self.act("investigator")
        return WitnessDriver(
            self, lineups.start_lineup(act, lineup=lineup, conditions=CONDITIONS, **options)
        )

    def override(self, witness, kind, **options):
        """Requested and granted."""
        asked = overrides.request_override(
            self.act("investigator"), witness=witness, kind=kind, reason="Needed", **options
        )
        return overrides.decide_override(
            self.act("supervisor"), override=asked, granted=True, reason="Agreed"
        )


class WitnessDriver:
    """One witness session, from the witness's side."""

    def __init__(self, dept, id):
        self.dept, self.id = dept, UUID(str(id))

    @property
    def act(self):
        return Act(self.dept.department, None, timezone.now(), witness_session=self.id)

    @property
    def session(self):
        return WitnessSession.objects.get(id=self.id)

    @property
    def step(self):
        return steps.current_step(self.act)

    def new_code(self):
        return credentials.issue_code(self.dept.act("investigator"), session=self.id).text

    @property
    def on_page(self):
        return list(self.session.showings.filter(page__verdict="").order_by("place"))

    def token(self):
        return credentials.hand_over(self.dept.act("investigator"), session=self.id).text

    def api(self):
        return APIClient(headers={"Authorization": f"Bearer {self.token()}"})

    def browser(self):
        client = Client()
        client.cookies["witness"] = self.token()
        return client

    def begin(self, text="Tall, with a long nose."):
        descriptions.give_statement(self.act, text=text)
        return self.acknowledge()

    def acknowledge(self):
        version = instructions.current_version(self.dept.department.id)
        descriptions.acknowledge_instructions(self.act, version=version)
        return self

    def view(self, answers=None):
        """Up to the first page of photos, or to the end of a description alone."""
        if self.session.stage == "statement":
            self.begin()
        descriptions.give_answers(self.act, answers=answers or look(3, 3, 3))
        viewing.start_viewing(self.act)
        return self

    def answer(self, verdict="none", **more):
        picks.answer_page(self.act, number=self.step.page, verdict=verdict, **more)
        return self

    def finish(self, picked=None):
        if self.session.stage == "viewing":
            self.answer("picked", picked=picked) if picked else self.answer(then="stop")
        picks.state_confidence(self.act, percent=70, words="Fairly sure")
        return self
