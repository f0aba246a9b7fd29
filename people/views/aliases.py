from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from mugshots.alias_field import AliasesField
from mugshots.operations.aliases import set_aliases
from mugshots.search.people import person_in_full
from web.forms import OperationForm
from web.requests import case_named, needs, posted


class AliasesForm(OperationForm):
    aliases = AliasesField()
    replacing = AliasesField()

    def __init__(self, request: HttpRequest, held: list[str]) -> None:
        super().__init__(posted(request), initial={"aliases": held, "replacing": held})
        self.fields["replacing"].widget = forms.HiddenInput()


@needs(Right.EDIT_OFFENDERS)
def edit(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    person = person_in_full(act, id)
    log_access(act, what=Access.What.READ, subject=person.id, case=case_named(request))
    form = AliasesForm(request, person.aliases)
    if form.carry_out(lambda: set_aliases(act, offender=id, **form.arguments)):
        return redirect("person", person.id)
    context = {
        "title": f"Aliases of {person.record.name}",
        "lead": "A new one is kept with the latest booking, and is sealed or expunged with it.",
        "form": form,
    }
    return render(request, "form.html", context)
