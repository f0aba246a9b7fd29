from hashlib import sha256

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.acts import Act
from accounts.roles import Right
from ledger.refusals import Invalid
from mugshots.models import Catalogue
from mugshots.queries import current_catalogue
from mugshots.search.finding import MOST
from mugshots.search.forms import PeopleSearchForm
from people import results
from people.descriptions import PARAMETERS, Looks
from people.results import PAGE_SIZE
from web.requests import case_named, needs, posted
from witnesses.forms.fields import ScalesForm, paragraph
from witnesses.forms.opening import ConfirmForm
from witnesses.instructions import worded
from witnesses.queries import opening


class SearchPageForm(PeopleSearchForm):
    like = forms.UUIDField(required=False)
    page = forms.IntegerField(required=False, min_value=1, max_value=MOST // PAGE_SIZE + 1)


class WordsForm(forms.Form):
    words = paragraph(
        label="Describe the person",
        required=False,
        help_text="For example: a heavy man in his thirties, shaved head, tattoo on the neck.",
    )


@needs(Right.READ_OFFENDERS)
def search(request: HttpRequest, act: Act) -> HttpResponse:
    form, looks, described = SearchPageForm(request.GET), Looks(), []
    if request.GET.keys() & PARAMETERS:
        catalogue = current_catalogue(act.department.id)
        try:
            looks = Looks.from_parameters(catalogue, request.GET)
        except Invalid as refusal:
            form.add_error(None, str(refusal))
        described = looks.in_words(catalogue)
    case, found, valid = case_named(request), None, form.is_valid()
    like, number = form.cleaned_data.get("like"), form.cleaned_data.get("page") or 1
    if valid and (question := results.Question(form.text, form.filters, looks, like)):
        start = (number - 1) * PAGE_SIZE
        found = results.find(act, question, start=start, count=PAGE_SIZE, case=case)
    kept = {"like": like, "case": case, **looks.parameters()}
    context = {
        "title": "People",
        "form": form,
        "found": found,
        "number": number,
        "described": described,
        "for_case": case,
        "kept": {name: value for name, value in kept.items() if value},
    }
    return render(request, "people/search.html", context)


@needs(Right.READ_OFFENDERS)
def describe(request: HttpRequest, act: Act) -> HttpResponse:
    """Nothing is recorded. The address holds the search so far, which this leads back to."""
    catalogue, form = current_catalogue(act.department.id), WordsForm(posted(request))
    words = form.cleaned_data["words"] if form.is_valid() else ""
    digest = sha256(words.encode()).hexdigest() if words else ""
    # Only what the detective has seen beside the words is searched for.
    data = request.POST if request.POST.get("was_read") == digest else None
    earlier = Looks.from_parameters(catalogue, request.GET)
    if words and not request.POST.get("was_read"):
        earlier = _chosen(request, catalogue, earlier)
    proposals = opening.read_unsaved(catalogue, words)
    shown = list(dict.fromkeys([*opening.features_shown(catalogue, proposals), *earlier.answers]))
    questions = [worded(catalogue.entries[k], "en", value=earlier.answers.get(k)) for k in shown]
    confirm = ConfirmForm(data, proposals=proposals, questions=questions, said=earlier.particulars)
    unshown = [catalogue.entries[key] for key in catalogue.in_use if key not in shown]
    others = ScalesForm(data, features=unshown)
    if "read" not in request.POST and form.is_valid() and confirm.is_valid() and others.is_valid():
        scales = {key: level for key, level in others.scales.items() if level}
        looks = Looks(**confirm.arguments).over(Looks(scales))
        query = {
            name: v for name, v in request.GET.items() if v and name not in {*PARAMETERS, "page"}
        }
        return redirect(reverse("people", query=query | looks.parameters()))
    context = {"form": form, "confirm": confirm, "others": others, "was_read": digest}
    return render(request, "people/describe.html", context | {"title": "Search by description"})


def _chosen(request: HttpRequest, catalogue: Catalogue, earlier: Looks) -> Looks:
    """What was chosen from the lists before any words were read."""
    questions = [worded(catalogue.entries[key], "en") for key in catalogue.in_use]
    form = ConfirmForm(request.POST, proposals=[], questions=questions, said=earlier.particulars)
    return Looks(**form.arguments) if form.is_valid() else earlier
