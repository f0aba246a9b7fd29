"""Forms that act on a suspect. Each shows their name and face before anything is saved."""

from typing import Any
from uuid import UUID

from django import forms
from django.template.loader import render_to_string

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from mugshots import people_search
from mugshots.images import FORMAT_NAMES
from mugshots.models import Booking, Sex
from web.forms import OperationForm
from witnesses.forms.fields import InCaseForm, PerpetratorForm, ScalesForm, paragraph
from witnesses.limits import SHORT_TEXT
from witnesses.queries.faces import PersonShown, person_of


def with_face(person: PersonShown) -> str:
    """For a choice's label, or a field's hint."""
    return render_to_string("witnesses/person.html", {"person": person})


class BookingNumberForm(InCaseForm):
    """Its field `offender` takes a booking number, and gives the person's id.

    A slip in a number names a stranger, so the form comes back once to show who it is.
    """

    shown = forms.UUIDField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, act: Act, **kwargs: Any) -> None:
        self.act = act
        super().__init__(*args, **kwargs)
        self.found = self._look_up(self["offender"].value() or "")
        self.checked = self.found is None or self.data.get("shown") == str(self.found)
        if self.found:
            log_access(act, what=Access.What.READ, subject=self.found, case=self.case.id)
            self["offender"].help_text = with_face(person_of(self.case, self.found))
            self.initial["shown"] = self.found
            if self.is_bound:
                self.data = self.data.copy()  # type: ignore[attr-defined]
                self.data["shown"] = str(self.found)

    def _look_up(self, number: str) -> UUID | None:
        bookings = people_search.numbered(self.act.department.id, number.replace("\0", ""))
        found = Booking.objects.filter(id__in=bookings).first() if number.strip() else None
        return found.offender_id if found else None

    def clean_offender(self) -> UUID | None:
        if self.cleaned_data["offender"] and not self.found:
            raise forms.ValidationError("There is no booking with this number.")
        if not self.checked:
            raise forms.ValidationError(
                "Nothing is saved yet. If this is the right person, send the form again."
            )
        return self.found

    @property
    def arguments(self) -> dict[str, Any]:
        return {name: value for name, value in super().arguments.items() if name != "shown"}


class SuspectForm(BookingNumberForm, PerpetratorForm):
    grounds = paragraph(label="Grounds for suspicion")
    offender = forms.CharField(
        label="Booking number",
        required=False,
        help_text="Of any of their bookings. You will be shown who it is before anything is saved.",
    )
    name = forms.CharField(
        label="Or, if they were never booked: name", max_length=SHORT_TEXT, required=False
    )
    sex = forms.ChoiceField(choices=[("", "Not recorded"), *Sex.choices], required=False)
    file = forms.FileField(
        label="Photo",
        required=False,
        help_text="You will crop it next. It belongs to this case alone, and is never searched. "
        "Match the gallery’s background, or it will stand out in a lineup.",
    )


class ReplacementForm(OperationForm):
    file = forms.FileField(label="New photo", help_text=f"{FORMAT_NAMES}. You will crop it next.")
    reason = paragraph(help_text="It appears in the disclosure pack.")


class RatingForm(ScalesForm):
    unknown_label = "Not visible"
