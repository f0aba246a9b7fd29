"""The demonstration department, made through the same operations as a real one."""

from dataclasses import replace
from datetime import datetime

from django.db import transaction

from accounts.acts import Act
from accounts.events import Policy, UserDetails
from accounts.models import Department
from accounts.operations import add_user
from accounts.roles import Role
from analytics.core.simulator import simulate
from analytics.operations.nightly import run_nightly
from analytics.operations.studies import run_searches
from config.demo.gallery import fill_gallery
from config.demo.portraits import DRAWN_FEATURES
from mugshots.operations.catalogue import open_department
from retrieval.operations import constrain_features

SLUG = "demo"
USERNAMES = {role: f"demo-{role}" for role in Role.values}
SEED = 7
DRILLS = 150


def demo_department() -> Department | None:
    return Department.objects.filter(demo=True).first()


def is_seeded() -> bool:
    return demo_department() is not None


@transaction.atomic
def seed(*, password: str, people: int, at: datetime) -> None:
    """All or nothing, so that an interrupted first start simply begins again."""
    policy = Policy(name="Demonstration Police")
    act = Act(open_department(slug=SLUG, policy=policy, at=at, demo=True), None, at)
    for role, username in USERNAMES.items():
        add_user(act, details=UserDetails(username=username, roles=[role]), password=password)
    drills = min(DRILLS, people // 2)
    simulation = simulate(photos=people, seed=SEED, train=drills, test=0, second_codings=1 / 8)
    study = replace(
        simulation.study,
        photo_names=tuple(f"DEMO-{number:04}" for number in range(1, people + 1)),
        rater_names=tuple(f"Simulated rater {name}" for name in simulation.study.rater_names),
        train_names=tuple(f"simulated-{name}" for name in simulation.study.train_names),
    )
    fill_gallery(act, replace(simulation, study=study))
    # A portrait cannot show these, so a visitor could only guess at them.
    unseen = [scale.key for scale in study.scales if scale.key not in DRAWN_FEATURES]
    constrain_features(act, pinned=[], excluded=unseen)
    run_searches(act, study, split="train")
    run_nightly(act)
