from dataclasses import replace
from datetime import datetime
from uuid import UUID, uuid4

from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from accounts import events
from accounts.acts import Act, operation, slow_operation
from accounts.events import Policy, UserDetails
from accounts.models import ApiToken, Department, User
from accounts.queries import administrators
from accounts.roles import Right
from ledger import store
from ledger.refusals import Conflict, Invalid
from ledger.store import Entry, Stamp
from ledger.validation import changed_fields, check_fields


@transaction.atomic
def found_department(*, slug: str, policy: Policy, at: datetime, demo: bool = False) -> Department:
    check_fields(Department, {"slug": slug, **policy.model_dump()})
    chain = uuid4()
    # This takes the installation's lock, under which the check below cannot be outrun.
    store.open_chain(chain, at=at)
    if Department.objects.filter(slug=slug).exists():
        raise Conflict(f"There is already a department “{slug}”.", field="slug")
    founded = events.DepartmentFounded(slug=slug, demo=demo, policy=policy)
    store.append(Stamp(chain, None, at), [Entry(chain, founded, expected_version=0)])
    return Department.objects.get(id=chain)


@operation(Right.MANAGE_DEPARTMENT)
def change_policy(act: Act, *, policy: Policy, expected_version: int | None = None) -> UUID:
    check_fields(Department, policy.model_dump())
    department = act.department
    department.refresh_from_db()
    if changed := changed_fields(department, policy.model_dump()):
        event = events.PolicyChanged(policy=policy, changed=changed)
        act.append(department.id, event, expected_version)
        department.refresh_from_db()
    return department.id


@slow_operation(Right.MANAGE_DEPARTMENT)
def add_user(act: Act, *, details: UserDetails, password: str) -> UUID:
    return _add_user(act, details, _hashed(password, details.username))


@operation(Right.MANAGE_DEPARTMENT)
def _add_user(act: Act, details: UserDetails, hashed: str) -> UUID:
    _check_user(details, None)
    user = act.create(events.UserAdded(details=details))
    User.objects.filter(id=user).update(password=hashed)
    return user


@operation(Right.MANAGE_DEPARTMENT)
def change_user(
    act: Act, *, user: UUID, details: UserDetails, expected_version: int | None = None
) -> UUID:
    row = act.find(User, user)
    _check_user(details, user)
    if details.username != row.username and check_password(details.username, row.password):
        raise Invalid("A username cannot be the account's password.", field="username")
    if changed := changed_fields(row, details.model_dump()):
        act.append(user, events.UserChanged(details=details, changed=changed), expected_version)
        if row.can(Right.MANAGE_DEPARTMENT) and not administrators(act.department).exists():
            raise Conflict("The department must keep at least one active administrator.")
        if not details.is_active:
            ApiToken.objects.filter(user=user).delete()
    return user


def set_password(act: Act, *, user: UUID, password: str) -> UUID:
    """Ends the user's other sign-ins and API tokens."""
    if act.user is None or act.user.id != user:
        act.require(Right.MANAGE_DEPARTMENT)
    return _set_password(act, user, _hashed(password, act.find(User, user).username))


@operation(None)
def _set_password(act: Act, user: UUID, hashed: str) -> UUID:
    User.objects.filter(id=user).update(password=hashed)
    ApiToken.objects.filter(user=user).delete()
    return act.append(user, events.PasswordSet())


def log_access(
    act: Act, *, what: str, subject: UUID | None = None, case: UUID | None = None, note: str = ""
) -> None:
    """Call it before showing the data. `note` says what kind of thing, and names no one."""
    unkeyed = replace(act, idempotency=None)
    unkeyed.create(events.Accessed(what=what, subject=subject, case=case, note=note))


def _hashed(password: str, username: str) -> str:
    """Slow by design, so it is done before the department's lock is taken."""
    try:
        validate_password(password, User(username=username))
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), field="password") from error
    return make_password(password)


def _check_user(details: UserDetails, user: UUID | None) -> None:
    check_fields(User, details.model_dump())
    if User.objects.filter(username__iexact=details.username).exclude(id__in=[user]).exists():
        raise Conflict("That username is taken.", field="username")
