"""The filters of a dashboard, as a URL holds them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django import forms
from django.db.models import Q

from accounts.acts import Act
from accounts.models import Department
from analytics import queries
from ledger.refusals import Invalid
from retrieval.models import BUILT_IN, ModelVersion

FIELD, DRILL = "field", "drill"


@dataclass(frozen=True)
class DashboardFilters:
    """There is no scope that holds both field cases and drills."""

    act: Act
    source: str = FIELD
    since: date | None = None
    until: date | None = None
    procedure: str = ""
    model: str = ""
    # The id of a nightly run.
    run: str = ""

    @property
    def department(self) -> Department:
        return self.act.department

    @property
    def drills(self) -> bool:
        return self.source == DRILL

    @property
    def matching(self) -> Q:
        """For any of the fact tables."""
        wanted = {
            "day__gte": self.since,
            "day__lte": self.until,
            "procedure": self.procedure,
            "model": self.model,
        }
        chosen = {name: value for name, value in wanted.items() if value}
        return Q(department=self.department.id, drill=self.drills, **chosen)

    def when(self, moment: datetime) -> str:
        """To the second, which tells two nightly runs apart."""
        return self.department.customs.moment(moment.astimezone(self.department.zone))


def _day(label: str) -> forms.DateField:
    return forms.DateField(
        label=label, required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )


class DashboardFilterForm(forms.Form):
    source = forms.ChoiceField(choices=[(FIELD, "Field cases"), (DRILL, "Drills")], required=False)
    since = _day("From")
    until = _day("Up to")
    procedure = forms.ChoiceField(
        choices=[
            ("", "Any"),
            ("simultaneous", "Several photos at once"),
            ("sequential", "One photo at a time"),
        ],
        required=False,
    )
    model = forms.ChoiceField(label="Ranker", required=False)
    run = forms.ChoiceField(label="Nightly run", required=False)

    def __init__(self, act: Act, data: Mapping[str, Any]) -> None:
        super().__init__(data, label_suffix="")
        self.act = act
        stored = ModelVersion.objects.filter(department=act.department).order_by("-position")
        rankers = [("", "Any"), *stored.values_list("name", "name"), *BUILT_IN.items()]
        self.fields["model"].choices = rankers  # type: ignore[attr-defined]
        # A callable, so that only a page that offers the runs reads them.
        self.fields["run"].choices = self._runs  # type: ignore[attr-defined]

    def _runs(self) -> list[tuple[str, str]]:
        runs = queries.completed_runs(self.act.department).reverse().values_list("id", "created_at")
        when = DashboardFilters(self.act).when
        return [("", "The latest"), *((str(id), when(at)) for id, at in runs)]

    def clean(self) -> None:
        since, until = (self.cleaned_data.get(name) for name in ("since", "until"))
        if since and until and since > until:
            self.add_error("until", "This range ends before it starts.")

    def scope(self) -> DashboardFilters:
        for name, problems in self.errors.items():
            raise Invalid(f"{name}: {problems[0]}", field=name)
        return DashboardFilters(self.act, **{k: v for k, v in self.cleaned_data.items() if v})
