from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from accounts.acts import Act
from accounts.queries import HistoryEntry
from accounts.roles import Right
from ledger.models import Envelope
from web.admin.base import AdminAction
from web.admin.forms import LedgerForm
from web.admin.keyset import KeysetAdmin
from web.forms import ReasonForm
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.models import Case, Witness
from witnesses.operations import cases
from witnesses.queries import access, timeline
from witnesses.queries.access import without_hidden


class CaseworkAdmin(KeysetAdmin):
    view_right = Right.WORK_CASES

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        return access.open_to(act, records)

    def readable(self, act: Act, events: QuerySet[Envelope]) -> QuerySet[Envelope]:
        return without_hidden(act, events)

    def history_entries(self, act: Act, envelopes: Iterable[Envelope]) -> list[HistoryEntry]:
        return timeline.history_in_words(act, envelopes)

    def shortcuts(self, act: Act, record: Any) -> dict[str, str]:
        return {"Open at the desk": record.get_absolute_url()}


@admin.register(Case)
class CaseAdmin(CaseworkAdmin):
    add_right = change_right = Right.WORK_CASES
    list_display = ("number", "offence", "occurred_on", "place", "status", "restricted")
    list_filter = ("status", "occurred_on")
    sortable_by = ("number", "occurred_on")
    search_fields = ("number", "offence", "place")
    fields = (*CaseDetails.model_fields, "status")
    readonly_fields = ("status",)
    steps = (
        AdminAction(
            "close",
            "Close",
            Right.WORK_CASES,
            lambda act, case, form: cases.close_case(act, case=case.id, **form.arguments),
            ReasonForm,
            applies=lambda case: case.is_open,
        ),
        AdminAction(
            "reopen",
            "Reopen",
            Right.WORK_CASES,
            lambda act, case, form: cases.reopen_case(act, case=case.id, **form.arguments),
            ReasonForm,
            applies=lambda case: not case.is_open,
        ),
    )

    def streams(self, record: Case) -> Sequence[UUID]:
        return access.case_streams(record)

    def shortcuts(self, act: Act, record: Case) -> dict[str, str]:
        add = {"Add a witness": f"{reverse('admin:witnesses_witness_add')}?case={record.id}"}
        return super().shortcuts(act, record) | (add if record.is_open else {})

    def add(self, act: Act, form: LedgerForm) -> UUID:
        return cases.log_case(act, details=form.details(CaseDetails))

    def change(self, act: Act, form: LedgerForm) -> UUID:
        details = form.details(CaseDetails)
        return cases.correct_case(
            act, case=form.instance.pk, details=details, expected_version=form.seen_version
        )


@admin.register(Witness)
class WitnessAdmin(CaseworkAdmin):
    add_right = change_right = Right.WORK_CASES
    list_display = ("name", "case", "created_at")
    search_fields = ("name", "case__number")
    fields = ("case", *WitnessDetails.model_fields)
    autocomplete_fields = ("case",)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["case"] if obj else []

    def streams(self, record: Witness) -> Sequence[UUID]:
        return [record.id, *record.sessions.values_list("id", flat=True)]

    def shortcuts(self, act: Act, record: Witness) -> dict[str, str]:
        listing = reverse("admin:witnesses_witnesssession_changelist")
        return {
            "Start a viewing": reverse("start-session", args=[record.id]),
            "Their sessions": f"{listing}?witness={record.id}",
        }

    def add(self, act: Act, form: LedgerForm) -> UUID:
        case = form.cleaned_data["case"].id
        return cases.add_witness(act, case=case, details=form.details(WitnessDetails))

    def change(self, act: Act, form: LedgerForm) -> UUID:
        details = form.details(WitnessDetails)
        return cases.correct_witness(
            act, witness=form.instance.pk, details=details, expected_version=form.seen_version
        )
