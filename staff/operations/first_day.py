from uuid import UUID

from accounts.acts import Act, operation
from accounts.events import ChecklistDismissed, Policy
from accounts.operations import change_policy
from accounts.roles import Right
from staff.first_day import checklist_stream


@operation(Right.MANAGE_DEPARTMENT)
def switch_on_photo_model(act: Act) -> UUID:
    act.department.refresh_from_db()
    settings = {name: getattr(act.department, name) for name in Policy.model_fields}
    return change_policy(act, policy=Policy.model_validate(settings | {"photo_model": True}))


@operation(Right.MANAGE_DEPARTMENT)
def dismiss_checklist(act: Act) -> UUID:
    stream = checklist_stream(act.department.id)
    return stream if act.version_of(stream) else act.append(stream, ChecklistDismissed())
