"""Timing what witnesses, investigators, coders and supervisors do, over real HTTP."""

import json
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any
from uuid import uuid4

import faiss
import numpy as np

from accounts.acts import Act
from benchmarks.served import BrowsingWitness, Site, Witness
from mugshots.models import Coding
from mugshots.queries import current_catalogue
from tests.support.drivers import picture
from witnesses.models import Lineup

SEARCHES, CASES, DESCRIBED, PAGES = 61, 7, 20, 10
CAMERA = (960, 1200)


class Work:
    def __init__(
        self, site: Site, act: Act, staff: str, session: str, password: str, size: int
    ) -> None:
        self.site, self.act, self.staff, self.password, self.size = site, act, staff, password, size
        self.session = session
        self.random, self.keys = (
            np.random.default_rng(),
            current_catalogue(act.department.id).in_use,
        )
        self.taken: dict[str, list[float]] = defaultdict(list)

    def seconds(self) -> dict[str, float]:
        self._searches()
        codings = Coding.objects.filter(
            department=self.act.department, photo__booking__booking_number__startswith="B"
        )
        sample = list(codings.select_related("catalogue").order_by("position")[:500])
        for _ in range(CASES):
            culprit, *others = (sample[row] for row in self.random.choice(len(sample), 3))
            self._case(culprit)
            self._lineups(*(str(each.photo.booking.offender_id) for each in others))
            self._record()
        return {name: median(seconds) for name, seconds in self.taken.items()}

    def _timed(self, name: str, call: Callable[..., Any], *arguments: Any) -> Any:
        started = time.perf_counter()
        result = call(*arguments)
        self.taken[name].append(time.perf_counter() - started)
        return result

    def _post(self, name: str, path: str, **data: Any) -> Any:
        return self._timed(name, self.site.api, path, self.staff, data)

    def _answers(self) -> dict[str, int]:
        return {key: int(self.random.integers(1, 6)) for key in self.keys}

    def _searches(self) -> None:
        faiss.omp_set_num_threads(1)
        index = faiss.IndexFlatL2(len(self.keys))
        index.add(self.random.integers(1, 6, (self.size, len(self.keys)), np.uint8).astype("f"))
        timed, sit = self._timed, partial(Witness, self.site, self.staff)
        for _ in range(SEARCHES):
            witness, browsing, answers = (
                sit(),
                BrowsingWitness(self.site, self.staff),
                self._answers(),
            )
            for _ in range(4):
                witness.answer()
                browsing.answer()
            timed("answer and next question, by the pages", browsing.answer)
            timed("answer and next question", witness.answer)
            witness.say("answers", {"answers": answers})
            timed("search", witness.say, "viewing", {})
            timed("faiss scan", index.search, np.array([list(answers.values())], "f"), 120)
            timed("next page", witness.say, "page", {"number": 1, "verdict": "none"})
            filtered, oldest = sit(), int(self.random.integers(30, 60))
            address = f"sessions/{filtered.session}/filters"
            self._post("set filters", address, sex="M", age_from=20, age_to=oldest)
            filtered.say("answers", {"answers": answers})
            timed("search, with filters", filtered.say, "viewing", {})
            timed("search by filters alone", sit(by_filters=True).say, "viewing", {})

    def _lineups(self, by_api: str, by_page: str) -> None:
        """From a person and a few words to the first suggestions, each in a case of its own."""
        site, grounds = self.site, {"grounds": "Simulated", "independent": True}
        case = {"number": str(uuid4()), "offence": "Simulated", "occurred_on": "2025-01-01"}
        words = {"text": "About 30 and heavy, with short dark hair.", "after_photos": False}
        new = {"new_case": case, "new_witness": {"name": "Simulated"}, "words": words}
        self._post("first fillers", "lineups", offender=by_api, **new, **grounds)

        witness = {"name": "Simulated", "language": "en", "after_photos": "no"}
        form = case | words | grounds | witness | {"number": str(uuid4())}
        address = f"/lineups/new/?person={by_page}&case=new&witness=new"
        self._timed("first fillers, by the pages", site.page, address, self.session, form)
        screen = f"/lineups/{Lineup.objects.latest('position').id}/"
        self._timed("the builder, with more candidates", site.page, screen, self.session)
        self._timed("the builder, filtered", site.page, f"{screen}?q=robbery&sex=M", self.session)

    def _case(self, culprit: Coding) -> None:
        """A viewing of 120 photos, a lineup for a second witness, and disclosure."""
        looks = {key: value for key, value in list(culprit.values.items())[:DESCRIBED] if value}
        details = {"number": str(uuid4()), "offence": "Simulated", "occurred_on": "2025-01-01"}
        case = self._post("log a case", "cases", **details)["id"]
        first = Witness(self.site, self.staff, case=case)
        first.say("answers", {"answers": self._answers()})
        image = first.say("viewing", {})["photos"][0]["image"].partition("/api/v1/")[2]
        self._timed("one photo", self.site.send, image.rstrip("/"), first.token)
        for number in range(1, PAGES + 1):
            first.say("page", {"number": number, "verdict": "none", "similar": [1]})
        self._timed("state confidence", first.say, "confidence", {"percent": 50, "words": "Unsure"})

        second = Witness(self.site, self.staff, case=case, kind="description")
        second.say("answers", {"answers": looks})
        second.say("viewing", {})
        person, grounds = str(culprit.photo.booking.offender_id), "Simulated"
        suspect = self._post(
            "name a suspect", "suspects", case=case, offender=person, grounds=grounds
        )
        terms = {"witness": second.person, "suspect": suspect["id"], "grounds": grounds}
        lineup = self._post("build a lineup", "lineups", **terms, independent=True)["id"]
        for name, path in {
            "read a session of 120 photos": f"sessions/{first.session}",
            "read a case's leads": f"cases/{case}/leads",
            "list other fillers": f"lineups/{lineup}/alternatives",
        }.items():
            self._timed(name, self.site.send, path, self.staff)
        self._timed("a pack of 120 photos", self.site.send, f"cases/{case}/pack", self.staff, b"{}")
        finding = {"finding": "unresolved", "basis": grounds, "independent": False}
        self._post("adjudicate", f"sessions/{first.session}/adjudicate", **finding)
        self._post("start a drill", "sessions/drill")

    def _record(self) -> None:
        """One person's record, from booking to expungement."""
        post = self._post
        person, double = (
            post("register a person", "offenders", surname=uuid4().hex)["id"] for _ in range(2)
        )
        booking = post("book", "bookings", offender=person, booking_number=str(uuid4()))["id"]
        image = picture(int(self.random.integers(2**32)), CAMERA)
        status, added = self._timed(
            "add a photo", self.site.upload, self.staff, booking, image, "a.jpg"
        )
        assert status == 201, added
        photo = json.loads(added)["id"]
        post("take coding tasks", "workbench/tasks")
        post("code a photo", "codings", photo=photo, values=self._answers())
        post("merge two records", f"offenders/{person}/merge", into=double)
        post("undo a merge", f"offenders/{person}/undo-merge")
        order = {"subject": person, "reference": "Simulated", "password": self.password}
        for action in ("seal", "unseal", "expunge"):
            post(f"{action}, with the password check", "orders", action=action, **order)
        witness = Witness(self.site, self.staff)
        witness.say("answers", {"answers": self._answers()})
        self._timed("the first search after an expungement", witness.say, "viewing", {})
