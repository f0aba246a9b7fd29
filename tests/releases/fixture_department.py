"""What a fixture holds. `write_fixture.py` runs this under the release's code, never today's."""

from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from io import BytesIO

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from accounts import second_factor
from accounts.operations import sign_ins, tokens
from analytics.operations.nightly import run_nightly
from ledger.checkpoints import signing_key
from mugshots import storage
from mugshots.events import BookingDetails, Framing, OffenderDetails
from mugshots.images import read_image
from mugshots.importing.rosters import Options
from mugshots.models import Booking, Photo
from mugshots.operations import expungement, merges, offenders, photos, sealing, workbench
from mugshots.operations.imports import jobs
from retrieval.core.model import Model
from retrieval.operations import promote_model
from tests.core.ranking_cases import model_of
from tests.support import scripted
from tests.support import station as stations
from tests.support.authenticator import Authenticator
from tests.support.importing import Importer, zipped
from tests.support.station import PASSWORD, Sitting, Station, look, redact_all
from tests.support.studio import fitted_studio
from tests.support.world import build_world
from tests.witnesses.inquiry import DESCRIBED, Inquiry
from witnesses.models import Lineup
from witnesses.operations import cases, descriptions, drills, lineups, sessions, viewing

ROSTER = """Booking,Person ID,Last name,First name,AKA,DOB,Sex,Booking date,Height,Photo
R-1,P-1,Okafr,Ade,Ace;Slim,1980-03-14,M,2019-05-20,511,1.png
R-2,P-2,Lindqvist,Bo,,1975-07-21,M,2018-02-13,600,2.png;2b.png
R-3,P-2,Lindquist,Bo,Swede,1975-07-21,M,2021-09-30,600,3.png
R-44,P-4,Marchetti,Cy,,1990-11-25,M,2022-01-17,tall,4.png
R-5,P-55,Nakamura,Dee,,1985-12-19,F,2020-08-23,504,5.png
R-6,P-6,Oyelaran,Eli,,2006-04-15,M,2022-06-28,507,6.png
R-7,P-7,Quillfeather,Fox,,1970-01-29,M,2017-03-16,509,7.png
R-8,P-8,Rasmussen,Gil,,1966-10-18,M,2016-04-27,510,8.png
,P-9,Nonumber,Hal,,1971-02-22,M,2016-05-24,510,
"""


def picture(number):
    """A number in bars, which leaves the face plain grey and compresses to almost nothing."""
    image, file = Image.new("L", (720, 900), 128), BytesIO()
    for bit in range(9):
        image.paste(255 * (number >> bit & 1), (bit * 80, 0, bit * 80 + 80, 160))
    image.save(file, "PNG")
    return file.getvalue()


def build(out):
    """Fills the database, puts files in `out`, and returns what a test must know."""
    stations.portrait = cache(lambda seed, grey=128: read_image(BytesIO(picture(seed))))
    north, named = Station("north", page_size=4), {}
    gallery(north, out)
    inquiry = Inquiry(north)
    # Whoever a witness marks can be no filler in that case, so it takes a few more.
    for hair in range(1, 6):
        north.book(look(4, 2, 4, hair, 1, 5), sex="M")
    named |= viewings(inquiry) | finished_lineups(inquiry)
    run_drills(inquiry)
    orders(inquiry)
    (out / "pack.zip").write_bytes(inquiry.pack().archive)
    (out / "redacted-pack.zip").write_bytes(inquiry.pack(redacted=True).archive)
    named["case"] = inquiry.id
    left_open = open_lineups(inquiry)
    run_nightly(north.act("analyst"))
    named |= learned_searches(north)
    left_open |= open_viewings(inquiry)
    named |= unfinished_work(north)
    studio = fitted_studio(slug="photo-model")
    run_nightly(studio.act("analyst"))
    studio.sitting().view().finish(picked=1)
    return {
        "named": named,
        "open": {name: sitting.id for name, sitting in left_open.items()},
        "witness_token": left_open["viewing"].token(),
        "password": PASSWORD,
        "second_factor": enrol(north.user("everything")),
        "tokens": {each.slug: token(each) for each in (north, studio, build_world())},
        "public_key": signing_key().public_key().public_bytes_raw().hex(),
    }


def token(station):
    user, now = station.user("everything"), timezone.now()
    if not sign_ins.is_enrolled(user):
        enrol(user)
    return tokens.issue_token(station.user("everything"), at=now, life=timedelta(days=90))[0]


def enrol(user):
    key = second_factor.for_typing(secret := second_factor.new_secret())
    code = Authenticator(key).code()
    sign_ins.enrol(user, first="a password", secret=secret, code=code, at=timezone.now())
    return key


def booked(number):
    return Booking.objects.get(booking_number=number, department__slug="north")


def changed(details, row, **changes):
    return details(**{name: getattr(row, name) for name in details.model_fields} | changes)


def gallery(north, out):
    names = ("1", "2", "2b", "3", "4", "5", "6", "7", "8")
    files = {f"{name}.png": picture(300 + place) for place, name in enumerate(names)}
    files["8_profile.png"] = picture(320)
    roster = ROSTER.replace("8.png", "8.png;8_profile.png")
    (out / "roster.csv").write_text(roster)
    (out / "roster-photos.zip").write_bytes(zipped(files))
    table, archive = out / "roster.csv", out / "roster-photos.zip"
    jobs.import_now(north.system, kind="roster", table=table, photos=archive, options=Options())
    codings = "booking_number,rater,nose,chin,brows\nR-1,Ann,1,5,2\nR-1,Ben,2,5,0\nR-7,Ann,1,1,1\n"
    Importer(north, out.parent)(codings, kind="codings")

    act = north.act("administrator")
    for number, changes in (("R-1", {"surname": "Okafor"}), ("R-5", {"person_id": "P-5"})):
        person = booked(number).offender
        details = changed(OffenderDetails, person, **changes)
        offenders.correct_offender(act, offender=person.id, details=details)
    booking = booked("R-44")
    details = changed(BookingDetails, booking, booking_number="R-4", height_cm=190)
    offenders.correct_booking(act, booking=booking.id, details=details)
    moved = booked("R-2").photos.latest("position")
    photos.move_photo(act, photo=moved.id, booking=booked("R-4").id)

    twin = {"surname": "Twin", "birth_date": date(1980, 1, 1), "sex": "F"}
    a, b, c, d = (scripted.person(north.book(look(1, 4, n), **twin)) for n in range(1, 5))
    for offender, into in ((a, b), (b, c), (c, d)):
        merges.merge(act, offender=offender, into=into)
    merges.undo_merge(act, offender=c)


def viewings(inquiry):
    def new():
        return inquiry.viewing(inquiry.station.add_witness(inquiry.id))

    ended = {"picked": new(), "similar": new(), "cannot say": new(), "stopped": new()}
    scripted.answer(ended["picked"], pick=inquiry.culprit)
    ended["similar"].answer("none", similar=[2]).finish()
    ended["cannot say"].answer("cannot_say", then="stop").finish()
    ended["stopped"].answer("unanswered", then="stop").finish()
    ended["none"], ended["revised"] = new().finish(), new().answer("unanswered", then="revise")
    ended["revised"].view(look(1, 2)).finish()
    ended["marked only"] = new().answer("none", similar=[1], then="stop").finish()
    scripted.adjudicate(ended["picked"], inquiry.culprit, "unresolved")
    for sitting in ended.values():
        scripted.adjudicate(sitting, inquiry.culprit)
    sessions.abandon_session(inquiry.act, session=new().id, reason="The witness left")
    # Earlier pages keep the copy that they showed.
    act, framing = inquiry.station.act("administrator"), Framing(zoom=1.1)
    photos.reframe_photo(act, photo=inquiry.culprit.id, framing=framing)
    return {name: sitting.id for name, sitting in ended.items()}


def learned_models():
    """Shared errors rule out a poor view, so it takes two models to use every allowance."""
    learned = model_of("elaborate", 6).learned
    poor = replace(learned.poor_view, signs=np.full((6, 5), 2.0))
    unshared = replace(learned, shared=np.zeros((6, 0)), poor_view=poor)
    return {"poor view": Model("learned", 6, unshared), "shared": Model("learned", 6, learned)}


def learned_searches(north):
    found = {}
    for name, model in learned_models().items():
        evidence = {"challenger_mean_rank": 1, "holder_mean_rank": 2, "targets": 50, "basis": {}}
        promote_model(north.act("analyst"), model=model, reason=name, evidence=evidence)
        sitting = north.sitting().begin()
        descriptions.give_answers(sitting.act, answers=look(1, 5, 1, 5, 5), certain=["chin"])
        viewing.start_viewing(sitting.act)
        found[name] = sitting.answer().finish(picked=2).id
    return found


def lineup_for(inquiry, mode="simultaneous"):
    inquiry.station.set_policy(lineup_mode=mode)
    witness = inquiry.described_by("Lee Lineup")
    return Lineup.objects.get(id=inquiry.station.lineup(witness, inquiry.named_suspect))


def finished_lineups(inquiry):
    north, found = inquiry.station, {}
    inquiry.named_suspect = north.suspect(inquiry.id, inquiry.culprit)
    for medium in ("screen", "paper"):
        for choice in ("suspect", "filler", "none", "cannot_say", "sequential"):
            lineup = lineup_for(inquiry, choice if choice == "sequential" else "simultaneous")
            sitting = north.present(lineup.id, on_paper=medium == "paper")
            lineup.refresh_from_db()
            suspect = 1 + lineup.drawn.index(lineup.members[0])
            picked = {"suspect": suspect, "filler": suspect % 6 + 1, "sequential": 2}.get(choice)
            answer = {"verdict": "picked" if picked else choice, "picked": picked}
            if medium == "paper":
                form = {"percent": 80, "words": "Sure", "instructed": True, "seconds": 40}
                lineups.record_paper_result(inquiry.act, lineup=lineup.id, **answer, **form)
            else:
                sitting.acknowledge()
                if choice == "sequential":
                    answer["picked"] = sitting.answer("cannot_say").on_page[0].place
                sitting.answer(**answer).finish()
            found[f"{medium} lineup, {choice}"] = lineup.id
    return found


def run_drills(inquiry):
    north, target = inquiry.station, inquiry.culprit
    scripted.drill(north, target, pick=target)
    scripted.drill(north, inquiry.unlike)
    for verdict in ("none", "cannot_say", "unanswered"):
        for absent in (False, True):
            start_drill(north, target, absent).view(DESCRIBED).answer(verdict, then="stop").finish()


def start_drill(north, target, absent=False):
    sitting = Sitting(
        north, drills.start_drill(north.system, photo=target.id, target_absent=absent)
    )
    earlier = sitting.act
    earlier.at -= timedelta(minutes=1)
    drills.show_target(earlier)
    return sitting


def orders(inquiry):
    north, act = inquiry.station, inquiry.station.act("supervisor")
    sealing.seal(act, subject=booked("R-3").id, reference="SEAL-1")
    case, doomed = north.log_case(), booked("R-7")
    held = north.book(look(5, 5, 5))
    for answers in (look(1, 1, 1), look(5, 5, 5)):
        sitting = north.sitting(north.add_witness(case)).begin("It was like Quillfeather.")
        sitting.view(answers).finish(picked=1)
    expungement.hold(act, subject=scripted.person(held), reference="HOLD-1", reason="Trial")
    copy = BytesIO(storage.read(north.department.id, doomed.photos.get().original_sha256))
    north.suspect(case, name="Quillfeather", image=read_image(copy))
    north.suspect(case, name="Una Booked", image=read_image(BytesIO(picture(400))))
    expungement.expunge(act, subject=doomed.offender_id, reference="EXP-1", despite_hold="Ordered")
    redact_all(act, case)
    cases.close_case(inquiry.act, case=case, reason="Charged")


def open_viewings(inquiry):
    north, case = inquiry.station, inquiry.station.log_case()

    def new():
        return north.sitting(north.add_witness(case))

    left = {"statement": new(), "instructions": new(), "questions": new().begin()}
    descriptions.give_statement(left["instructions"].act, text="Short and heavy.")
    left["viewing"] = new().view().answer("none", similar=[1])
    left["revising"] = new().view().answer("unanswered", then="revise")
    left["confidence"] = new().view().answer("picked", picked=1)
    left["stopped"] = new().view().answer("unanswered", then="stop")
    left["drill"] = start_drill(north, inquiry.culprit).view(DESCRIBED)
    left["drill, confidence"] = start_drill(north, inquiry.culprit).view().answer(then="stop")
    return left


def open_lineups(inquiry):
    north, left = inquiry.station, {}
    inquiry.id = north.log_case()
    inquiry.named_suspect = north.suspect(inquiry.id, inquiry.culprit)

    def lineup(mode="simultaneous", **options):
        return north.present(lineup_for(inquiry, mode).id, **options)

    left["lineup, instructions"] = lineup()
    left["lineup, viewing"] = lineup().acknowledge()
    left["lineup, sequential"] = lineup("sequential").acknowledge().answer("cannot_say")
    left["lineup, confidence"] = lineup().acknowledge().answer("cannot_say")
    left["lineup, paper"] = lineup(on_paper=True)
    lineup_for(inquiry)

    # This lineup alone has this suspect, who is sealed while it is on the screen.
    lost = north.book(look(4, 2, 4, 3, 3, 3), sex="M")
    inquiry.named_suspect = north.suspect(inquiry.id, lost)
    left["lineup, member lost"] = lineup().acknowledge()
    sealing.seal(north.act("supervisor"), subject=lost.booking_id, reference="SEAL-2")
    return left


def unfinished_work(north):
    found = {}
    for name in ("waiting import", "running import"):
        file = SimpleUploadedFile("more.csv", f"Booking,Name\n{name},Later\n".encode())
        found[name] = jobs.upload(north.act("everything"), kind="roster", file=file, photos=None)
    jobs.confirm(north.act("everything"), job=found["running import"], options=Options(), save=True)
    coder = north.act("everything")
    found["draft"] = workbench.take_tasks(coder, quick=False)[0].photo_id
    workbench.save_draft(coder, photo=found["draft"], values=look(2, None), seconds=9)
    found["profile"] = Photo.objects.filter(booking=booked("R-8")).latest("position").id
    return found
