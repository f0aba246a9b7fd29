from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict
from ledger.validation import changed_fields, check_fields
from mugshots.operations.offenders import check_past
from witnesses import events
from witnesses.events import CaseDetails, WitnessDetails
from witnesses.models import Case, Witness


@operation(Right.WORK_CASES)
def log_case(act: Act, *, details: CaseDetails) -> UUID:
    _check_case(act, details, None)
    return act.create(events.CaseLogged(details=details))


@operation(Right.WORK_CASES)
def correct_case(
    act: Act, *, case: UUID, details: CaseDetails, expected_version: int | None = None
) -> UUID:
    row = act.find(Case, case)
    _check_case(act, details, case)
    if changed := changed_fields(row, details.model_dump()):
        act.append(case, events.CaseCorrected(details=details, changed=changed), expected_version)
    return case


@operation(Right.WORK_CASES)
def add_witness(act: Act, *, case: UUID, details: WitnessDetails) -> UUID:
    act.find(Case, case)
    check_fields(Witness, details.model_dump())
    return act.create(events.WitnessAdded(case=case, details=details))


@operation(Right.WORK_CASES)
def correct_witness(
    act: Act, *, witness: UUID, details: WitnessDetails, expected_version: int | None = None
) -> UUID:
    row = act.find(Witness, witness)
    check_fields(Witness, details.model_dump())
    if changed := changed_fields(row, details.model_dump()):
        corrected = events.WitnessCorrected(details=details, changed=changed)
        act.append(witness, corrected, expected_version)
    return witness


def _check_case(act: Act, details: CaseDetails, own: UUID | None) -> None:
    check_fields(Case, details.model_dump())
    check_past(act, details.occurred_on, "occurred_on")
    if Case.objects.filter(department=act.department, number=details.number).exclude(id__in=[own]):
        raise Conflict("There is already a case with this number.", field="number")
