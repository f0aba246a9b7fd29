"""The demonstration department, made through the same operations as a real one."""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

import numpy as np
from django.db import transaction

from accounts.acts import Act
from accounts.events import Policy, UserDetails
from accounts.models import Department, User
from accounts.operations import add_user
from accounts.roles import Role
from analytics.core.simulator import Simulation, simulate
from analytics.operations.nightly import run_nightly
from demo.casework import SimulatedCasework
from demo.gallery import arrivals
from demo.portraits import DRAWN_FEATURES
from demo.witnesses import Crowd
from mugshots.core.scale import BLANK, HIGHEST
from mugshots.operations.catalogue import open_department
from mugshots.operations.enrolment import enrol
from retrieval.core.records import Codings
from retrieval.operations import constrain_features

SLUG = "demo"
USERNAMES = {role: f"demo-{role}" for role in Role.values}
SEED = 7
# The share of the people enrolled by the start of each quarter of the year.
ENROLLED = (0.3, 0.55, 0.8, 1.0)
QUARTER = timedelta(days=91)
# A quarter's work, in a gallery of a thousand or more.
WORK = {"cases": 22, "mistaken": 2, "drills": 14}
UNCODED_EVERY = 40


def demo_department() -> Department | None:
    return Department.objects.filter(demo=True).first()


def is_seeded() -> bool:
    return demo_department() is not None


@transaction.atomic
def seed(*, password: str, people: int, at: datetime) -> None:
    """All or nothing, so that an interrupted first start simply begins again."""
    start = at - QUARTER * len(ENROLLED) - timedelta(days=1)
    policy = Policy(name="Demonstration Police")
    simulation = _simulation(people)
    scales = simulation.study.scales
    department = open_department(slug=SLUG, policy=policy, at=start, demo=True, scales=scales)
    act = Act(department, None, start)
    staff = {
        role: act.find(
            User, add_user(act, details=UserDetails(username=name, roles=[role]), password=password)
        )
        for role, name in USERNAMES.items()
    }
    # A portrait cannot show these, so a visitor could only guess at them.
    unseen = [scale.key for scale in scales if scale.key not in DRAWN_FEATURES]
    constrain_features(act, pinned=[], excluded=unseen)
    crowd = Crowd(act.department, simulation, np.random.default_rng(SEED))
    casework, scale = SimulatedCasework(crowd, staff), min(people / 1000, 1)
    work = {kind: round(count * scale) for kind, count in WORK.items()}
    with arrivals(act, simulation) as coming:
        for number, share in enumerate(ENROLLED):
            opening = replace(act, at=start + QUARTER * number)
            newcomers = list(islice(coming, round(share * people) - crowd.enrolled))
            enrol(opening, people=newcomers)
            crowd.enrolled += len(newcomers)
            casework.quarter(opening.at, QUARTER, **work)
            if number < len(ENROLLED) - 1:
                run_nightly(replace(act, at=opening.at + QUARTER - timedelta(hours=1)))
    casework.leave_work_on_the_desk(at - timedelta(hours=20))
    run_nightly(replace(act, at=at))


def _simulation(people: int) -> Simulation:
    """With a few photos left for the coders, and one rater who drifts in the second half-year."""
    simulation = simulate(photos=people, seed=SEED, train=0, test=0, second_codings=1 / 8)
    study, made = simulation.study, simulation.study.codings
    values = made.values.copy()
    drifted = (made.rater == 0) & (made.photo >= ENROLLED[1] * people)
    values[drifted, ::3] += (values[drifted, ::3] != BLANK) & (values[drifted, ::3] < HIGHEST)
    coded = made.photo % UNCODED_EVERY != UNCODED_EVERY // 2
    study = replace(
        study,
        photo_names=tuple(f"DEMO-{number:04}" for number in range(1, people + 1)),
        rater_names=tuple(f"Simulated rater {name}" for name in study.rater_names),
        codings=Codings(made.photo[coded], made.rater[coded], values[coded]),
    )
    return replace(simulation, study=study)
