from typing import Any
from uuid import UUID

from django import forms

from accounts.acts import Act
from web.forms import OperationForm
from witnesses.models import Case
from witnesses.queries.access import every
from witnesses.queries.links import carriable, linked_cases


class LinkForm(OperationForm):
    other = forms.CharField(label="The other case’s number", max_length=100)

    def __init__(self, *args: Any, act: Act, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.cases = every(act, Case)

    def clean_other(self) -> UUID:
        number = self.cleaned_data["other"]
        found = list(self.cases.filter(number=number)[:2]) or list(
            self.cases.filter(number__iexact=number)[:2]
        )
        if len(found) != 1:
            raise forms.ValidationError("No one case that you can see has this number.")
        return found[0].id


class UnlinkForm(OperationForm):
    other = forms.TypedChoiceField(label="To which case?", coerce=UUID, widget=forms.RadioSelect)

    def __init__(self, *args: Any, act: Act, case: Case, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.linked = [(each.id, f"{each}: {each.offence}") for each in linked_cases(act, case.id)]
        self.fields["other"].choices = self.linked  # type: ignore[attr-defined]


class CarryForm(OperationForm):
    witness = forms.TypedChoiceField(label="Which witness?", coerce=UUID, widget=forms.RadioSelect)
    same_as = forms.TypedChoiceField(
        label="Were they already added to this case?",
        coerce=UUID,
        required=False,
        empty_value=None,
        help_text="If so, the two records count as one person from now on. This cannot be undone.",
    )

    def __init__(self, *args: Any, act: Act, case: Case, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offered = list(carriable(act, case.id).select_related("case"))
        self.fields["witness"].choices = [  # type: ignore[attr-defined]
            (each.id, f"{each.name}, of {each.case}{' (restricted)' * each.case.restricted}")
            for each in self.offered
        ]
        listed = [(each.id, f"Yes, as {each.name}") for each in case.witnesses.order_by("position")]
        self.fields["same_as"].choices = [("", "No"), *listed]  # type: ignore[attr-defined]
        if not listed:
            del self.fields["same_as"]
