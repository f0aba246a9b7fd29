from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from accounts.acts import Act
from accounts.roles import Right
from mugshots import images, people_search
from mugshots.admin import thumbnails
from mugshots.admin.base import GalleryAdmin
from mugshots.admin.cards import card_of
from mugshots.core.limits import BOOKING_NUMBER_LENGTH
from mugshots.core.photo_kinds import LABELS, PhotoKind
from mugshots.events.photos import Framing
from mugshots.models import Booking, Coding, Photo
from mugshots.operations import photos
from mugshots.views import jpeg_response
from web.admin.base import AdminAction
from web.admin.forms import LedgerForm
from web.admin.links import url_of
from web.forms import OperationForm, ReasonForm
from web.requests import act_of, posted

_FACTS = ("picture", "booking", "coding_count", "in_searches", "original_sha256", "shown_sha256")


class CodedFilter(admin.SimpleListFilter):
    title = parameter_name = "coded"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Coded"), ("no", "Not coded yet")]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        wanted = {
            "yes": Q(coverage__depth__gt=""),
            "no": Q(coverage__depth="", kind=PhotoKind.FACE),
        }
        if (value := self.value()) not in wanted:
            return queryset
        return queryset.filter(wanted[value], coverage__department=act_of(request).department)


class UnreadFilter(admin.SimpleListFilter):
    """Photos that the photo model predicts nothing from."""

    title = "photo model"
    parameter_name = "unread"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        reasons = [("faceless", "No face found"), ("damaged", "File missing or damaged")]
        return reasons if act_of(request).department.photo_model else []

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if self.value() not in ("faceless", "damaged"):
            return queryset
        return queryset.filter(
            embedding__encoder__gt="",
            embedding__vector=None,
            embedding__faceless=self.value() == "faceless",
        )


def _slider(label: str, lowest: float, highest: float) -> forms.Field:
    widget = forms.NumberInput({"type": "range", "step": "0.01"})
    return forms.FloatField(label=label, min_value=lowest, max_value=highest, widget=widget)


class FramingForm(OperationForm):
    turns = forms.TypedChoiceField(
        label="Rotate",
        coerce=int,
        choices=list(enumerate(["No", "Right", "Upside down", "Left"])),
        widget=forms.RadioSelect,
    )
    zoom = _slider("Zoom", 1, images.MAX_ZOOM)
    across = _slider("Left or right", 0, 1)
    down = _slider("Up or down", 0, 1)


class ChooseBookingForm(OperationForm):
    booking_number = forms.CharField(max_length=BOOKING_NUMBER_LENGTH)


class PhotoUploadForm(LedgerForm):
    file = forms.FileField(help_text=f"{images.FORMAT_NAMES}, up to 50 MB.")
    kind = forms.ChoiceField(
        label="What it shows",
        choices=[("", "A face, unless the file's name says otherwise"), *LABELS.items()],
        required=False,
        help_text=Photo._meta.get_field("kind").help_text,
    )


def _destination(act: Act, photo: Photo, form: ChooseBookingForm) -> tuple[UUID, str]:
    booking = act.find(Booking, people_search.subject_named(act, **form.arguments))
    return booking.id, card_of(act, booking, "Move it to")


@admin.register(Photo)
class PhotoAdmin(GalleryAdmin):
    view_right = Right.SEE_PHOTOS
    add_right = change_right = Right.EDIT_OFFENDERS
    list_display = (
        "thumbnail",
        "__str__",
        "booking",
        "kind",
        "taken_on",
        "coding_count",
        "in_searches",
    )
    list_display_links = ("thumbnail", "__str__")
    list_filter = (CodedFilter, UnreadFilter, "kind", "withdrawn", "taken_on")
    search_fields = ("=booking__booking_number",)
    search_help_text = "A booking number."
    dated_by = "taken_on"
    unique_orders = ("position", "coverage__key")
    raw_id_fields = ("booking",)
    steps = (
        AdminAction(
            "move",
            "Move to another booking",
            Right.EDIT_OFFENDERS,
            lambda act, photo, form: photos.move_photo(
                act, photo=photo.id, booking=people_search.subject_named(act, **form.arguments)
            ),
            ChooseBookingForm,
            explanation="For a photo filed under the wrong person. Its codings go with it.",
            target=_destination,
        ),
        AdminAction(
            "withdraw",
            "Withdraw from searches",
            Right.EDIT_OFFENDERS,
            lambda act, photo, form: photos.withdraw_photo(act, photo=photo.id, **form.arguments),
            ReasonForm,
            applies=lambda photo: not photo.withdrawn,
            explanation="It leaves searches and open viewings at once.",
        ),
        AdminAction(
            "reinstate",
            "Return to searches",
            Right.EDIT_OFFENDERS,
            lambda act, photo, form: photos.reinstate_photo(act, photo=photo.id, **form.arguments),
            ReasonForm,
            applies=lambda photo: photo.withdrawn,
        ),
    )

    def find(self, request: HttpRequest, records: QuerySet, text: str) -> QuerySet:
        return records.filter(
            booking__in=people_search.numbered(act_of(request).department.id, text)
        )

    def get_ordering(self, request: HttpRequest) -> tuple[str, ...]:
        """Coverage's key is the photo's position, under an index of the coded or the uncoded."""
        usual = super().get_ordering(request)
        # The withdrawn are few, and have an index of their own.
        by_coverage = "coded" in request.GET and request.GET.get("withdrawn__exact") != "1"
        return ("-coverage__key",) if by_coverage and usual == self.ordering else usual

    def pages(self) -> dict[str, Callable[..., Any]]:
        return {"<uuid:id>/reframe/": self.reframe, "<uuid:id>/uncropped/": self.uncropped}

    def render_change_form(  # type: ignore[override]
        self, request: HttpRequest, context: dict[str, Any], *, obj: Any = None, **kwargs: Any
    ) -> HttpResponse:
        context.setdefault("cards", self.cards(act_of(request), obj))
        return super().render_change_form(request, context, obj=obj, **kwargs)

    def reframe(self, request: HttpRequest, id: UUID) -> HttpResponse:
        act = act_of(request)
        act.require(Right.EDIT_OFFENDERS)
        photo = self._record(request, str(id))
        form = FramingForm(posted(request), initial=photo.framing or Framing().model_dump())
        if form.carry_out(
            lambda: photos.reframe_photo(act, photo=id, framing=form.details(Framing))
        ):
            return redirect(url_of(photo))
        context = {"form": form, "card": card_of(act, photo)}
        return self.page(request, "admin/gallery/reframe.html", "Rotate or crop", photo, context)

    def uncropped(self, request: HttpRequest, id: UUID) -> HttpResponse:
        return jpeg_response(lambda: images.uncropped(photos.original_of(act_of(request), id)))

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return [*(_FACTS if obj else ("booking", "file")), "kind", "taken_on"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return _FACTS if obj else ()

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kw: Any
    ) -> Any:
        return super().get_form(
            request, obj, change, form=LedgerForm if obj else PhotoUploadForm, **kw
        )

    def formfield_for_choice_field(self, db_field: Any, request: HttpRequest, **kw: Any) -> Any:
        """With no blank choice: a photo always shows something."""
        return super().formfield_for_choice_field(db_field, request, choices=db_field.choices, **kw)

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        live = Coding.objects.filter(photo=OuterRef("id"), withdrawn=False)
        count = Subquery(live.values("photo").annotate(n=Count("id")).values("n"))
        return super().scope(act, records).prefetch_related("booking").annotate(coded=count)

    @admin.display(description="Photo")
    def thumbnail(self, photo: Photo) -> str:
        return thumbnails.picture(photo)

    @admin.display(description="Photo")
    def picture(self, photo: Photo) -> str:
        return thumbnails.picture(photo, "large")

    @admin.display(description="Codings")
    def coding_count(self, photo: Any) -> int:
        return photo.coded or 0

    @admin.display(description="May be searched", boolean=True)
    def in_searches(self, photo: Photo) -> bool:
        return photo.is_face and not photo.withdrawn

    def shortcuts(self, act: Act, record: Photo) -> dict[str, str]:
        codings = reverse("admin:mugshots_coding_changelist")
        links = {
            "Code this photo": f"{codings}add/?photo={record.id}",
            "Its codings": f"{codings}?photo={record.id}",
        }
        editable = act.can(Right.EDIT_OFFENDERS) and record.original_sha256
        framing = {"Rotate or crop": "../reframe/"} if editable else {}
        return (links if act.can(Right.CODE) and record.is_face else {}) | framing

    def add(self, act: Act, form: LedgerForm) -> UUID:
        data = {name: form.cleaned_data[name] for name in ("file", "taken_on", "kind")}
        return photos.upload_photo(act, booking=form.cleaned_data["booking"].id, **data)

    def change(self, act: Act, form: LedgerForm) -> UUID:
        return photos.correct_photo(
            act,
            photo=form.instance.pk,
            taken_on=form.cleaned_data["taken_on"],
            kind=form.cleaned_data["kind"] or form.initial["kind"],
            expected_version=form.seen_version,
        )
