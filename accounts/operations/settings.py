from uuid import UUID

from accounts.acts import Act, operation
from accounts.events import CustomsChanged, CustomsChoice, Policy
from accounts.models import Department
from accounts.operations.users import change_policy
from accounts.roles import Right
from ledger.validation import changed_fields, check_fields


@operation(Right.MANAGE_DEPARTMENT)
def change_settings(
    act: Act, *, policy: Policy, customs: CustomsChoice, expected_version: int | None = None
) -> UUID:
    """Everything on the department's own page, all or nothing."""
    department = act.department
    check_fields(Department, customs.model_dump())
    department.refresh_from_db()
    if changed := changed_fields(department, customs.model_dump()):
        act.append(
            department.id, CustomsChanged(customs=customs, changed=changed), expected_version
        )
        expected_version = None
    return change_policy(act, policy=policy, expected_version=expected_version)
