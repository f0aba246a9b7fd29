"""Seeing what the catalogue's phrases and terms do, so that an administrator can mend them."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import F, Func, IntegerField, Value
from django.db.models.functions import Length
from django.db.models.lookups import GreaterThan

from accounts import customs
from accounts.models import Department
from mugshots.core.scale import BLANK
from mugshots.models import Catalogue
from mugshots.predictions.models import Prediction
from retrieval.particulars import span
from retrieval.queries import searchable
from witnesses.core.statements.reader import Proposal, read_statement
from witnesses.queries.vocabulary import vocabulary_of

AT_EACH_END = 12
# The newest photos stand for the rest, so that a gallery of a million is not sorted for one page.
AMONG_NEWEST = 5000


@dataclass(frozen=True)
class Reading:
    words: str
    meaning: str
    proposal: Proposal


def photos_at_ends(department: Department, slot: int) -> tuple[list[UUID], list[UUID]]:
    """The lowest and the highest by the stored predictions, of photos that a witness may see."""
    if not department.photo_model:
        return [], []
    shown = searchable(department).values("id")
    newest = (
        Prediction.objects.filter(GreaterThan(Length("codes"), slot), department=department)
        .filter(photo__in=shown)
        .annotate(
            code=Func(F("codes"), Value(slot), function="get_byte", output_field=IntegerField())
        )
        .order_by("-key")
        .values_list("code", "photo")[:AMONG_NEWEST]
    )
    rated = sorted((code, photo) for code, photo in newest if code != BLANK)
    if not rated or rated[0][0] == rated[-1][0]:
        return [], []
    photos, count = [photo for _, photo in rated], min(AT_EACH_END, len(rated) // 2)
    return photos[:count], photos[::-1][:count]


def read_sentence(catalogue: Catalogue, sentence: str) -> list[Reading]:
    return [
        Reading(sentence[each.start : each.end], _meaning(catalogue, each), each)
        for each in read_statement(sentence, vocabulary_of(catalogue))
        if each.fact != "answer" or each.key in catalogue.in_use
    ]


def _meaning(catalogue: Catalogue, proposal: Proposal) -> str:
    match proposal.fact, proposal.value:
        case "answer", int(level):
            entry = catalogue.entries[proposal.key]
            return f"{entry.label}: {entry.point_label(level)}"
        case "age", (low, high):
            return f"Age: {span((low, high))} years"
        case _, (low, high):
            return f"Height: {customs.current().heights((low, high))}"
        case "sex", sex:
            return f"Sex: {'male' if sex == 'M' else 'female'}"
    return f"Mark: {proposal.key} {proposal.value and f'({proposal.value})'}".strip()
