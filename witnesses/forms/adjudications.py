from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from uuid import UUID

from django import forms
from django.urls import reverse

from accounts.acts import Act
from mugshots.queries import same_people
from witnesses.forms.fields import paragraph
from witnesses.forms.suspects import BookingNumberForm, with_face
from witnesses.models import Case, WitnessSession
from witnesses.queries.faces import (
    PersonShown,
    named,
    person_of,
    pick_of,
    put_forward,
    suspect_faces,
    suspect_person,
)
from witnesses.queries.picks import Picks
from witnesses.terms import Finding

OTHER = "other"


class AdjudicationForm(BookingNumberForm):
    """Its person is always one who is on the page. A revision starts from the finding on record."""

    about = forms.ChoiceField(label="Whom is it about?", widget=forms.RadioSelect, required=False)
    offender = forms.CharField(
        label="If someone else: their booking number",
        required=False,
        help_text="You will be shown who it is before anything is saved.",
    )
    finding = forms.TypedChoiceField(choices=Finding, coerce=Finding, widget=forms.RadioSelect)
    basis = paragraph()
    independent = forms.BooleanField(
        label="The basis is independent of the pick",
        required=False,
        help_text="DNA or video is. A plea or a conviction that rested on the pick is not.",
    )
    everywhere = forms.BooleanField(
        label="Record a confirmation for every ended session about this perpetrator",
        required=False,
        help_text="It replaces their findings. The basis must then be independent, or not, of "
        "all their picks alike.",
    )

    def __init__(self, *args: Any, act: Act, case: Case, session: WitnessSession) -> None:
        initial = {name: getattr(session, name) for name in ("finding", "basis", "independent")}
        initial["expected_version"] = act.version_of(session.id)
        super().__init__(*args, act=act, case=case, initial=initial)
        self._people: dict[str, UUID] = {}
        choices = []
        for key, id, person in _candidates(case, session):
            aliases = same_people(case.department_id, [id])
            if aliases.isdisjoint(self._people.values()):
                self._people[key] = id
                choices.append((key, with_face(person)))
                if (session.finding_about or put_forward(session)) in aliases:
                    self.initial["about"] = key
        self.fields["about"].choices = [*choices, (OTHER, "Someone else")]  # type: ignore[attr-defined]
        if self.is_bound and not self.checked:
            self.data["about"] = OTHER  # type: ignore[index]

    def clean(self) -> None:
        about, finding = self.cleaned_data.get("about"), self.cleaned_data.get("finding")
        typed = bool(self["offender"].value() and self["offender"].value().strip())
        if about in self._people and typed:
            self.add_error("offender", "Choose “Someone else”, or leave this empty.")
        elif about == OTHER and not typed:
            self.add_error("offender", "Give their booking number.")
        elif (
            about == "" and not typed and (finding != Finding.UNRESOLVED or "about" in self.initial)
        ):
            self.add_error("about", "Choose the person whom the finding is about.")

    @property
    def arguments(self) -> dict[str, Any]:
        given = super().arguments
        chosen = self._people.get(given.pop("about"), self.found)
        return given | {"offender": chosen, "expected_version": self.seen_version}


def _candidates(case: Case, session: WitnessSession) -> Iterator[tuple[str, UUID, PersonShown]]:
    """Under keys that give away no sealed person's id."""
    own = put_forward(session)
    if own and (pick := pick_of(session)):
        image = reverse("showing-image", args=[pick.id])
        yield (
            "own",
            own,
            PersonShown(
                named(Picks(session.department_id, [session]).face(session)),
                image,
                "Picked by the witness",
            ),
        )
    elif own:
        suspect = suspect_person(session.lineup.suspect)
        yield "own", own, replace(suspect, note="The lineup’s suspect")
    for each, face in suspect_faces(case):
        if not face.withheld:
            yield str(each.id), each.person, suspect_person(each)
    if before := session.finding_about:
        yield "before", before, person_of(case, before, "Named in the finding on record")
