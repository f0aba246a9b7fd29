"""What is in force and how it came to be, with the ways to change it."""

from django.urls import reverse

from accounts.roles import Right
from analytics.dashboards.panels import COUNT, Cell, Column, Link, Panel, headlines
from analytics.dashboards.scope import Scope
from ledger import queries as ledger
from mugshots.queries import current_catalogue
from retrieval import queries
from retrieval.events import ModelActivated
from retrieval.models import BUILT_IN, FeatureSet

MOST = 50


def in_force(scope: Scope) -> Panel:
    department = scope.department
    state, current = queries.ranking_state(department.id), queries.set_in_force(department.id)
    entries = current_catalogue(department.id).entries

    def chosen(held: bool) -> str:
        return "An analyst's choice, which holds." if held else "The nightly run may change it."

    def listed(keys: list[str]) -> str:
        more = f" and {len(keys) - 10} more" * (len(keys) > 10)
        return ", ".join(entries[key].label for key in keys[:10]) + more

    asked = ", ".join(entries[key].label for key in queries.selected_features(department))
    actions = [
        Link("Pin or exclude features", _step("featureset", "constrain")),
        Link("Roll back the ranker", _step("modelversion", "choose")),
    ]
    if state.model_held or state.set_held:
        actions.append(Link("Hand back to the nightly run", _step("featureset", "release")))
    return headlines(
        "in-force",
        "In force now",
        [
            ["Ranker", state.model, chosen(state.model_held)],
            [
                "Asked first",
                str(current or "Catalogue order"),
                f"{asked}. {chosen(state.set_held)}",
            ],
            [
                "Pinned",
                len(state.pinned),
                listed(state.pinned) or "A pinned feature is always asked.",
            ],
            [
                "Excluded",
                len(state.excluded),
                listed(state.excluded) or "An excluded one is never selected.",
            ],
        ],
        actions=actions if scope.act.can(Right.TUNE) else [],
    )


def history(scope: Scope) -> list[Panel]:
    return [_sets(scope), _rankers(scope)]


def _sets(scope: Scope) -> Panel:
    department = scope.department
    entries = current_catalogue(department.id).entries
    sets = FeatureSet.objects.filter(department=department).defer("evidence").order_by("-position")
    rows: list[list[Cell]] = []
    for each in sets[:MOST]:
        back = Link("Roll back", _step("featureset", "restore", f"{each.id}/"))
        rows.append(
            [
                str(each),
                department.day_of(each.created_at),
                ", ".join(entries[key].label for key in each.features),
                each.reason,
                each.targets,
                (back if scope.act.can(Right.TUNE) else None) if rows else "In force",
            ]
        )
    return Panel(
        "set-history",
        "History of selected sets",
        f"The latest {MOST}, newest first.",
        [
            Column("set", "Set"),
            Column("from", "From"),
            Column("features", "Features"),
            Column("why", "Why"),
            Column("targets", "Known targets", COUNT),
            Column("state", "State"),
        ],
        rows,
        empty="No set has been selected yet, so witnesses are asked in catalogue order.",
        wide=True,
    )


def _rankers(scope: Scope) -> Panel:
    department = scope.department
    changes = ledger.events(department.id).filter(type=ModelActivated.event_type).reverse()[:MOST]
    records = [record for envelope in changes if (record := envelope.record())]
    return Panel(
        "ranker-history",
        "History of rankers",
        f"The latest {MOST}, newest first. A department starts with the paper's Euclidean ranker.",
        [
            Column("ranker", "Ranker"),
            Column("from", "From"),
            Column("by", "Chosen by"),
            Column("why", "Why"),
        ],
        [
            [
                BUILT_IN.get(event.name, event.name),
                department.day_of(record.at),
                "An analyst" if event.held else "The nightly run",
                event.reason,
            ]
            for record in records
            if isinstance(event := record.event, ModelActivated)
        ],
        empty="The paper's Euclidean ranker stays in force until a learned one beats it.",
        wide=True,
    )


def _step(model: str, step: str, record: str = "") -> str:
    return f"{reverse(f'admin:retrieval_{model}_changelist')}{record}do/{step}/"
