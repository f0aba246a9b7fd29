"""What is in force and how it came to be, with the ways to change it."""

from django.urls import reverse

from accounts.roles import Right
from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import COUNT, Cell, Column, Link, Panel, headlines
from ledger.queries import events
from mugshots.queries import current_catalogue
from retrieval import queries
from retrieval.events import ModelActivated
from retrieval.feature_sets import difference, labelled
from retrieval.models import BUILT_IN, FeatureSet
from retrieval.operations import CONSTRAINED, RESTORED

MOST = 50


def in_force(scope: DashboardFilters) -> Panel:
    department = scope.department
    state, current = queries.ranking_state(department.id), queries.set_in_force(department.id)
    catalogue = current_catalogue(department.id)
    pinned, excluded = (
        [key for key in keys if key in catalogue.in_use] for keys in (state.pinned, state.excluded)
    )

    def chosen(held: bool) -> str:
        return "An analyst's choice, which holds." if held else "The nightly run may change it."

    def listed(keys: list[str]) -> str:
        more = f" and {len(keys) - 10} more" * (len(keys) > 10)
        return labelled(catalogue, keys[:10]) + more

    asked = labelled(catalogue, queries.selected_features(department))
    ranker = BUILT_IN.get(state.model, "Learned from this department's records")
    actions = [
        Link("Pin or exclude features", reverse("tune-features")),
        Link("Choose or roll back the ranker", reverse("tune-ranker")),
    ]
    if state.model_held or state.set_held:
        actions.append(Link("Hand back to the nightly run", reverse("tune-release")))
    return headlines(
        "in-force",
        "In force now",
        [
            ["Ranker", state.model, f"{ranker}. {chosen(state.model_held)}"],
            [
                "Asked first",
                str(current or "Catalogue order"),
                f"{asked}. {chosen(state.set_held)}",
            ],
            [
                "Pinned",
                len(pinned),
                listed(pinned) or "A pinned feature is always asked.",
            ],
            [
                "Excluded",
                len(excluded),
                listed(excluded) or "An excluded one is never selected.",
            ],
        ],
        actions=actions if scope.act.can(Right.TUNE) else [],
    )


def history(scope: DashboardFilters) -> list[Panel]:
    return [_sets(scope), _rankers(scope)]


def _sets(scope: DashboardFilters) -> Panel:
    department = scope.department
    catalogue = current_catalogue(department.id)
    rows: list[list[Cell]] = []
    for each in FeatureSet.objects.filter(department=department).order_by("-position")[:MOST]:
        features, why, state = each.features, each.reason, None
        if not rows:
            features = queries.selected_features(department)
            if changes := difference(catalogue, each.features, features):
                why += f" Since the catalogue or the size of set changed, it is asked {changes}."
        elif scope.act.can(Right.TUNE):
            state = Link("Roll back", reverse("tune-set", args=[each.id]))
        rows.append(
            [
                str(each),
                department.day_of(each.created_at),
                labelled(catalogue, features),
                why,
                None if each.method in (CONSTRAINED, RESTORED) else each.known_targets,
                state if rows else "In force",
            ]
        )
    return Panel(
        "set-history",
        "History of selected sets",
        f"The latest {MOST}, newest first. Known targets are those that the nightly run had when "
        "it chose the set.",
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


def _rankers(scope: DashboardFilters) -> Panel:
    department = scope.department
    changes = events(department.id).filter(type=ModelActivated.event_type).reverse()[:MOST]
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
