"""Sign-ins, failures, lockout and second factors. The act's user is the one signing in."""

from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db import transaction

from accounts import events, second_factor
from accounts.acts import Act, operation
from accounts.models import ApiToken, SecondFactor, User
from accounts.operations import sign_on
from accounts.operations.failures import log_failure
from accounts.roles import Right
from accounts.sign_on.claims import Identity
from ledger import store
from ledger.refusals import Conflict, Invalid

# One message for every cause, so that it tells a stranger nothing about an account.
REFUSED = (
    "The details are wrong, or the account is locked. "
    "After several failures, an administrator must unlock it."
)
LOCKED = "The account is locked after too many wrong tries."


def may_sign_in(user: User) -> bool:
    return not _why_closed(user)


def turned_away(user: User, *, at: datetime) -> bool:
    """Whether the account itself refuses a sound first factor. The reason is logged."""
    if reason := _why_closed(user) or (LOCKED if user.locked else ""):
        log_failure(user, reason, at=at)
    return bool(reason)


def obstacle(user: User, identity: Identity | None, *, at: datetime) -> str:
    """`identity` is whom single sign-on vouched for, or None after a password."""
    return sign_on.obstacle(user, identity, enrolled=is_enrolled(user), at=at)


def needs_second_factor(user: User, identity: Identity | None = None) -> bool:
    if identity and sign_on.stands_for_second_factor(user, identity, enrolled=is_enrolled(user)):
        return False
    return not user.department.demo


def is_enrolled(user: User) -> bool:
    return SecondFactor.objects.filter(user=user).exists()


@transaction.atomic
def record_failure(user: User, *, wrong: str, at: datetime) -> None:
    _lock(user)
    log_failure(user, LOCKED if user.locked else f"The {wrong} was wrong.", at=at)
    if not user.locked:
        locks = user.failed_sign_ins + 1 >= user.department.lockout_after
        failed = events.SignInFailed(user=user.id, wrong=wrong, locks=locks)
        Act(user.department, None, at).append(user.sign_in_stream, failed)


def confirm_password(user: User, password: str, *, at: datetime) -> None:
    """For someone signed in. Call it outside any transaction, which would undo the count."""
    right = user.check_password(password)
    if not right:
        record_failure(user, wrong="password", at=at)
    user.refresh_from_db(fields=["failed_sign_ins", "locked"])
    if user.locked:
        raise Invalid(
            "Your account is locked after too many wrong tries. An administrator must unlock it.",
            field="password",
        )
    if not right:
        left = max(1, user.department.lockout_after - user.failed_sign_ins)
        raise Invalid(
            "That is not your password. Wrong tries here count as failed sign-ins: "
            f"{left} more will lock your account.",
            field="password",
        )


def admit(
    user: User, *, first: str, code: str, at: datetime, identity: Identity | None = None
) -> None:
    """Complete a sign-in whose first factor has passed. Only this forgives earlier failures."""
    with transaction.atomic():
        _lock_and_check(user, identity, at)
        if needs_second_factor(user, identity):
            second = _use_code(user, code, at)
        else:
            second = "the provider's second factor" if identity and identity.second_factor else ""
        if second is not None:
            _signed_in(user, identity, " and ".join(filter(None, [first, second])), at)
            return
        record_failure(user, wrong="second factor", at=at)
    # Outside the transaction, which must keep the failure.
    raise Invalid(REFUSED, field="code")


@transaction.atomic
def enrol(
    user: User,
    *,
    first: str,
    secret: str,
    code: str,
    at: datetime,
    identity: Identity | None = None,
) -> list[str]:
    """Complete a first sign-in by proving that the app has the secret. Returns recovery codes."""
    _lock_and_check(user, identity, at)
    if is_enrolled(user):
        raise Conflict("This account cannot be set up now. Sign in again.")
    step = second_factor.step_of(code, secret, at=at)
    if step is None:
        raise Invalid("That code is wrong. Check that your phone's clock is right.", field="code")
    codes = second_factor.new_recovery_codes()
    digests = list(map(second_factor.recovery_digest, codes))
    SecondFactor.objects.create(user=user, secret=secret, last_step=step, recovery_codes=digests)
    Act(user.department, user, at).append(user.id, events.SecondFactorEnrolled())
    _signed_in(user, identity, f"{first} and a new authenticator app", at)
    return codes


@operation(None)
def renew_recovery_codes(act: Act, *, codes: list[str]) -> UUID:
    """The acting user's own. Those that they had before stop working."""
    assert act.user
    digests = list(map(second_factor.recovery_digest, codes))
    if not SecondFactor.objects.filter(user=act.user).update(recovery_codes=digests):
        raise Conflict("This account has no second factor.")
    return act.append(act.user.sign_in_stream, events.RecoveryCodesRenewed())


@operation(Right.MANAGE_DEPARTMENT)
def unlock(act: Act, *, user: UUID) -> UUID:
    row = act.find(User, user)
    if not row.locked:
        raise Conflict("This account is not locked.")
    act.append(row.sign_in_stream, events.AccountUnlocked(user=user))
    return user


@operation(Right.MANAGE_DEPARTMENT)
def reset_second_factor(act: Act, *, user: UUID) -> UUID:
    """For a lost phone. It ends the user's sign-ins and API tokens."""
    if not SecondFactor.objects.filter(user=act.find(User, user)).delete()[0]:
        raise Conflict("This user has no second factor yet.")
    ApiToken.objects.filter(user=user).delete()
    return act.append(user, events.SecondFactorReset())


def _why_closed(user: User) -> str:
    if not user.is_active:
        return "The account is disabled."
    if user.department.awaiting_journal:
        return "Sign-in is closed after a restore, until `mugbook reopen` is run."
    if user.department.demo and not settings.DEMO:
        return "A demonstration's accounts work only under `mugbook demo`."
    return ""


def _lock_and_check(user: User, identity: Identity | None, at: datetime) -> None:
    """Once more, since the account may have changed while its user looked for their phone."""
    _lock(user)
    if reason := REFUSED if user.locked else obstacle(user, identity, at=at):
        raise Invalid(reason)


def _lock(user: User) -> None:
    """Guesses sent side by side are counted one after another."""
    store.lock(user.department_id)
    user.refresh_from_db(fields=["failed_sign_ins", "locked"])


def _use_code(user: User, code: str, at: datetime) -> str | None:
    factor = SecondFactor.objects.filter(user=user).first()
    if factor is None:
        return None
    step = second_factor.step_of(code, factor.secret, at=at)
    if step and step > factor.last_step:
        factor.last_step, used = step, "an authenticator app"
    elif (digest := second_factor.recovery_digest(code)) in factor.recovery_codes:
        factor.recovery_codes.remove(digest)
        used = "a recovery code"
    else:
        return None
    factor.save()
    return used


def _signed_in(user: User, identity: Identity | None, how: str, at: datetime) -> None:
    act = Act(user.department, user, at)
    if identity:
        sign_on.link(act, identity)
    signed_in = events.SignedIn(user=user.id, how=how, notice=settings.USE_NOTICE)
    act.append(user.sign_in_stream, signed_in)
