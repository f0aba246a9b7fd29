"""The builder before a lineup exists: what is chosen from the records, and what is typed."""

from typing import Any
from uuid import UUID

from django import forms
from django.db.models import Q
from django.http import QueryDict

from accounts.acts import Act
from ledger.refusals import Invalid
from web.forms import OperationForm
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.forms.fields import date_input, paragraph, yes_or_no
from witnesses.limits import LONG_TEXT, SHORT_TEXT
from witnesses.models import Case, Suspect, Witness
from witnesses.operations.lineups import NewRecords, Words
from witnesses.queries.access import every
from witnesses.queries.faces import suspect_faces
from witnesses.queries.lineup_plans import Plan
from witnesses.terms import Status

NEW = "new"
CASES_OFFERED = 50


class Choices:
    """Read from the address, so that a reload and Back keep them. A lone option chooses itself."""

    def __init__(self, act: Act, query: QueryDict) -> None:
        self.act, self.query = act, query
        self.person, like = self._id("person"), self._id("like")
        case, witness, suspect = self._case(), self._id("witness"), self._id("suspect")
        if case and self.person:
            # Another case may just have been chosen, and the witness have been the last one's.
            own = every(act, Witness).filter(id__in=[witness], case=case)
            witness = witness if own.exists() else None
        elif self.person and "case" in query:
            witness = None
        who = {"offender": self.person} if self.person else {"suspect": suspect, "like": like}
        known = Plan.of(act, case=case, witness=witness, **who)
        self.witnesses, self.suspects = [], []
        if known.case:
            others = known.case.witnesses.exclude(
                id__in=[known.like.witness_id] if known.like else []
            )
            self.witnesses = list(others.order_by("position"))
            if not (self.person or like):
                faces = suspect_faces(known.case)
                self.suspects = [(s, face) for s, face in faces if not (s.cleared or face.withheld)]
        if len(self.witnesses) == 1 and "witness" not in query:
            witness = self.witnesses[0].id
        if len(self.suspects) == 1 and not suspect:
            who["suspect"] = self.suspects[0][0].id
        role = query.get("perpetrator", "")
        self.arguments: dict[str, Any] = {
            "case": known.case and known.case.id,
            "witness": witness,
            "perpetrator": int(role) if role.isdecimal() and len(role) < 3 else None,
            **who,
        }
        self.plan = Plan.of(act, **self.arguments)
        self.new_witness = not witness and (query.get("witness") == NEW or not self.witnesses)

    def _id(self, name: str) -> UUID | None:
        text = self.query.get(name, "")
        try:
            return None if text in ("", NEW) else UUID(text)
        except ValueError as error:
            raise Invalid(f"The {name} in this address is not an id.") from error

    def _case(self) -> UUID | None:
        cases = every(self.act, Case).values_list("id", flat=True)
        if case := self._id("case"):
            return case
        if number := self.query.get("number", "").replace("\0", "").strip():
            return cases.filter(number=number).first()
        if self.person and not {"case", "witness"} & set(self.query):
            suspected = list(cases.filter(self._suspected, status=Status.OPEN)[:2])
            return suspected[0] if len(suspected) == 1 else None
        return None

    @property
    def _suspected(self) -> Q:
        return Q(id__in=Suspect.objects.filter(offender=self.person, cleared=False).values("case"))

    @property
    def cases(self) -> list[Case]:
        """The chosen one, then open ones: the person's, the officer's own, and the newest."""
        assert self.act.user
        newest = every(self.act, Case).filter(status=Status.OPEN).order_by("-position")
        kinds = (self._suspected, Q(officers__contains=[self.act.user.id]), Q())
        found = [case for kind in kinds for case in newest.filter(kind)[:CASES_OFFERED]]
        return list(dict.fromkeys(filter(None, [self.plan.case, *found])))[:CASES_OFFERED]

    @property
    def is_complete(self) -> bool:
        plan = self.plan
        return bool(
            (plan.suspect or plan.offender)
            and (plan.witness or self.new_witness)
            and (plan.perpetrator or not plan.case)
        )

    @property
    def address(self) -> str:
        """It spells out every choice, so that a form is sent for the records that it showed."""
        given = self.arguments | {"person": self.person, "offender": None}
        query = QueryDict(mutable=True)
        query.update({name: str(value) for name, value in given.items() if value})
        query.setdefault("case", NEW)
        if self.new_witness:
            query["witness"] = NEW
        return f"?{query.urlencode()}"


class NewLineupForm(OperationForm):
    """It asks only for what the records do not hold yet."""

    CASE = ("number", "offence", "occurred_on", "restricted")
    WITNESS = ("name", "contact", "language")
    WORDS = ("text", "after_photos", "taken_by", "taken_at")
    GROUNDS = ("grounds", "independent")

    text = forms.CharField(
        label="The witness’s own words",
        max_length=LONG_TEXT,
        widget=forms.Textarea({"rows": 4}),
        help_text="How they described the person, word for word.",
    )
    after_photos = yes_or_no("Had they already seen any photo, here or elsewhere?")
    taken_by = forms.CharField(max_length=SHORT_TEXT, required=False)
    taken_at = forms.DateTimeField(
        required=False, widget=forms.DateTimeInput({"type": "datetime-local"})
    )
    grounds = paragraph(
        label="Grounds for a lineup",
        help_text="The evidence that links this person to the offence.",
    )
    independent = forms.BooleanField(
        label="These grounds are independent of any witness’s pick", required=False
    )

    def __init__(self, data: QueryDict | None, choices: Choices) -> None:
        plan = choices.plan
        super().__init__(data, initial={"grounds": plan.suspect and plan.suspect.grounds})
        if not plan.case:
            self.fields |= forms.fields_for_model(
                Case,
                self.CASE,
                widgets={"occurred_on": date_input(), "number": forms.TextInput({"data-asks": ""})},
                help_texts={"occurred_on": ""},
            )
        if choices.new_witness:
            self.fields |= forms.fields_for_model(
                Witness,
                self.WITNESS,
                labels={"name": "Witness’s name", "language": "Their language"},
            )
        # Words typed before someone else recorded a description are kept, as an addition.
        if plan.is_described and not self.data.get("text"):
            self._drop(self.WORDS)
        if plan.like:
            self._drop(self.GROUNDS)

    def _drop(self, names: tuple[str, ...]) -> None:
        for name in names:
            del self.fields[name]

    @property
    def arguments(self) -> dict[str, Any]:
        data = self.cleaned_data
        new = NewRecords(
            case=self.details(CaseDetails) if "number" in data else None,
            restricted=data.get("restricted", False),
            witness=self.details(WitnessDetails) if "name" in data else None,
            words=Words(**{name: data[name] for name in self.WORDS}) if "text" in data else None,
        )
        return {"new": new} | {name: data[name] for name in self.GROUNDS if name in data}
