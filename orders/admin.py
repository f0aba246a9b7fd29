from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html_join

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from ledger.validation import REASON_LENGTH
from mugshots import people_search, queries
from mugshots.admin.base import GalleryAdmin, order_shortcut
from mugshots.core.limits import BOOKING_NUMBER_LENGTH, ORDER_REFERENCE_LENGTH, PERSON_ID_LENGTH
from mugshots.models import Booking, Order, Tombstone
from mugshots.views import image_response
from orders import certificates
from orders.operations import actions, expungement
from orders.scope import scope_of
from web.admin.links import url_of
from web.forms import OperationForm
from web.requests import act_of, posted

ACTIONS = {
    "seal": (
        "Seal",
        "They leave searches, viewings, lineups, lists and exports at once. Nothing is destroyed.",
    ),
    "unseal": (
        "Unseal",
        "They return to searches, lists and exports. Any expungement of them that is on "
        "legal hold is called off.",
    ),
    "disclose": (
        "Disclose",
        "They stay sealed, but you can see them on the order’s page for 24 hours.",
    ),
    "expunge": (
        "Expunge",
        "This destroys the records for good. It cannot be undone, even from a backup.",
    ),
}


class FindForm(OperationForm):
    booking_number = forms.CharField(max_length=BOOKING_NUMBER_LENGTH, required=False)
    person_id = forms.CharField(label="Or person ID", max_length=PERSON_ID_LENGTH, required=False)


class OrderForm(OperationForm):
    reference = forms.CharField(
        label="The order’s reference",
        max_length=ORDER_REFERENCE_LENGTH,
        help_text="Its number or docket. It is kept for good, so leave out the person’s name.",
    )
    decision = forms.ChoiceField(
        label="Legal hold",
        widget=forms.RadioSelect,
        choices=[
            (
                "hold",
                "Hold: seal the records now, and expunge them a week after the case is closed",
            ),
            ("proceed", "Go ahead: destroy them although the case is open"),
        ],
    )
    reason = forms.CharField(
        label="Reason for that decision",
        max_length=REASON_LENGTH,
        widget=forms.Textarea({"rows": 2}),
    )
    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


@admin.register(Order)
class OrderAdmin(GalleryAdmin):
    view_right = Right.SEAL
    list_display = ("reference", "kind", "extent", "by", "created_at")
    list_filter = ("kind",)
    search_fields = ("reference",)
    search_help_text = "An order’s reference."
    change_list_template = "admin/gallery/order_list.html"

    def find(self, request: HttpRequest, records: QuerySet, text: str) -> QuerySet:
        return records.filter(reference__icontains=text)

    def pages(self) -> dict[str, Callable[..., Any]]:
        return {
            "records/": self.records,
            "carry-out/": self.carry_out,
            "<uuid:id>/photo/": self.photo,
        }

    @admin.display(description="Bookings")
    def extent(self, order: Order) -> int:
        return len(order.bookings)

    def notice(self, act: Act) -> str:
        count = len(queries.still_held(act.department.id))
        links = [("?kind__exact=held", f"Expungements still on legal hold: {count}")] * bool(count)
        # The bookings' own review list cannot show these.
        due = queries.due_for_review(act.department, act.today)
        sealed = Booking.with_sealed.filter(due, department=act.department, sealed=True)
        links += [
            (f"records/?subject={b.id}", f"Past the retention period: sealed under {b.seal_order}")
            for b in sealed.order_by("booked_on")[:10]
        ]
        return format_html_join("", '<a href="{}">{}</a><br>', links)

    def records(self, request: HttpRequest) -> HttpResponse:
        """Finds a person's bookings, sealed ones included, and offers what can be done."""
        act = act_of(request)
        act.require(Right.SEAL)
        if "subject" in request.GET:
            scope = scope_of(act, scope_of(act, _subject(request)).holder.id)
            log_access(act, what=Access.What.READ, subject=scope.holder.id)
            due = Booking.with_sealed.filter(queries.due_for_review(act.department, act.today))
            context: dict[str, Any] = {"scope": scope, "due": due.filter(id__in=scope.booking_ids)}
        else:
            form = FindForm(posted(request))
            if found := form.carry_out(
                lambda: people_search.subject_named(act, **form.arguments, sealed_too=True)
            ):
                return redirect(f"{request.path}?subject={found}")
            context = {"form": form}
        return self.page(
            request, "admin/gallery/order_records.html", "Seal or expunge", None, context
        )

    def carry_out(self, request: HttpRequest) -> HttpResponse:
        act, action = act_of(request), request.GET.get("action", "")
        act.require(Right.SEAL)
        if action not in ACTIONS:
            return redirect("admin:mugshots_order_records")
        subject = _subject(request)
        if request.method == "POST" and (earlier := act.done_before()):
            return redirect(url_of(act.find(Order, earlier)))
        preview = expungement.preview(act, subject=subject) if action == "expunge" else None
        scope = preview.scope if preview else scope_of(act, subject)
        form = OrderForm(posted(request))
        if not (preview and preview.holds):
            del form.fields["decision"], form.fields["reason"]
        if order := form.carry_out(
            lambda: _carry_out(request, act, action, subject, form.arguments)
        ):
            return redirect(url_of(act.find(Order, order)))
        log_access(act, what=Access.What.READ, subject=scope.holder.id)
        label, explanation = ACTIONS[action]
        context = {"form": form, "scope": scope, "preview": preview, "explanation": explanation}
        context["bookings"] = [
            b for b in scope.bookings if preview or b.sealed != (action == "seal")
        ]
        return self.page(request, "admin/gallery/order_form.html", label, None, context)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        act, order = act_of(request), self._record(request, object_id)
        gone = Tombstone.objects.filter(id=order.subject).exists()
        context = {
            "order": order,
            "certificate": certificates.certificate(order),
            "disclosed": certificates.read_disclosed(act, order),
            "photos": certificates.disclosed_photos(act, order),
            "shortcuts": {} if gone else order_shortcut(act, order.subject),
        }
        return self.page(request, "admin/gallery/certificate.html", str(order), None, context)

    def photo(self, request: HttpRequest, id: UUID) -> HttpResponse:
        act, order = act_of(request), self._record(request, str(id))
        for photo in certificates.disclosed_photos(act, order):
            if str(photo.id) == request.GET.get("photo"):
                return image_response(act.department.id, photo.shown_sha256)
        raise Conflict("This order does not disclose that photo to you, or no longer does.")


def _subject(request: HttpRequest) -> UUID:
    try:
        return UUID(request.GET.get("subject", ""))
    except ValueError as error:
        raise Invalid("The address names no offender or booking.") from error


def _carry_out(
    request: HttpRequest, act: Act, action: str, subject: UUID, data: dict[str, Any]
) -> UUID:
    certificates.reauthenticate(request, data["password"])
    return actions.carry_out(
        act,
        action="hold" if data.get("decision") == "hold" else action,
        subject=subject,
        reference=data["reference"],
        reason=data.get("reason", ""),
    )
