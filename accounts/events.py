from datetime import datetime
from uuid import UUID

from ledger.registry import Event, Value
from ledger.typed_text import TypedText
from ledger.validation import in_words


class Policy(Value):
    """A department's settings, with their defaults."""

    name: str
    time_zone: str = "UTC"
    viewing_cap: int = 120
    page_size: int = 12
    credential_minutes: int = 90
    include_juveniles: bool = False
    interview: str = "adaptive"
    set_size: int = 10
    nightly_hour: int = 2
    lineup_mode: str = "simultaneous"
    lineup_fillers: int = 5
    second_coding_every: int = 8
    retention_years: int | None = None
    photo_model: bool = False
    lockout_after: int = 5
    idle_minutes: int = 30


class DepartmentFounded(Event, name="accounts.department_founded"):
    slug: str
    demo: bool
    policy: Policy

    def sentence(self) -> str:
        return f"The department “{self.policy.name}” was set up."


class PolicyChanged(Event, name="accounts.policy_changed"):
    policy: Policy
    changed: tuple[str, ...]

    def sentence(self) -> str:
        changes = (f"{in_words((name,))} to {getattr(self.policy, name)}" for name in self.changed)
        return f"Settings were changed: {', '.join(changes)}."


class CustomsChoice(Value):
    """One that is left empty follows the time zone."""

    units: str = ""
    date_order: str = ""
    paper_size: str = ""


class CustomsChanged(Event, name="accounts.customs_changed"):
    customs: CustomsChoice
    changed: tuple[str, ...]

    def sentence(self) -> str:
        changes = (
            f"{in_words((name,))} to {getattr(self.customs, name) or 'follow the time zone'}"
            for name in self.changed
        )
        return f"Settings were changed: {', '.join(changes)}."


class UserDetails(Value):
    username: str
    roles: list[str]
    full_name: str = ""
    email: str = ""
    is_active: bool = True


class UserAdded(Event, name="accounts.user_added"):
    details: UserDetails

    def sentence(self) -> str:
        return f"{self.details.username} was added as {' and '.join(self.details.roles)}."


class UserChanged(Event, name="accounts.user_changed"):
    details: UserDetails
    changed: tuple[str, ...]

    def sentence(self) -> str:
        user = self.details
        now = " and ".join(user.roles) if user.is_active else "disabled"
        return (
            f"{user.username}'s account was changed ({in_words(self.changed)}). It is now: {now}."
        )


class PasswordSet(Event, name="accounts.password_set"):
    def sentence(self) -> str:
        return "The password was changed."


class Accessed(Event, name="accounts.accessed"):
    """Ids alone: a search's text would put a name where no expungement looks for it."""

    what: str
    subject: UUID | None
    case: UUID | None
    note: str

    def sentence(self) -> str:
        said = {
            "read": "A person's record was read",
            "searched": "People were listed or searched",
            "opened": "A case was opened",
        }
        return f"{said.get(self.what, 'An export was made')}{f': {self.note}' * bool(self.note)}."


class SignedIn(Event, name="accounts.signed_in"):
    user: UUID
    how: str
    # The use notice that stood on the sign-in page.
    notice: str

    def sentence(self) -> str:
        return f"The user signed in with {self.how}."


class SignInFailed(Event, name="accounts.sign_in_failed"):
    user: UUID
    wrong: str
    locks: bool

    def sentence(self) -> str:
        return f"A sign-in failed on the {self.wrong}.{' The account was locked.' * self.locks}"


class AccountUnlocked(Event, name="accounts.account_unlocked"):
    user: UUID

    def sentence(self) -> str:
        return "The account was unlocked."


class SecondFactorEnrolled(Event, name="accounts.second_factor_enrolled"):
    def sentence(self) -> str:
        return "An authenticator app was set up, with new recovery codes."


class RecoveryCodesRenewed(Event, name="accounts.recovery_codes_renewed"):
    def sentence(self) -> str:
        return "New recovery codes were made, and the old ones ended."


class SecondFactorReset(Event, name="accounts.second_factor_reset"):
    def sentence(self) -> str:
        return "The second factor was removed, to be set up again at the next sign-in."


class TokenIssued(Event, name="accounts.token_issued"):
    name: TypedText
    rights: tuple[str, ...]
    read_only: bool
    expires_at: datetime

    def sentence(self) -> str:
        return (
            f"The API token “{self.name}” was issued, until {self.expires_at:%Y-%m-%d %H:%M} UTC."
        )


class TokenRevoked(Event, name="accounts.token_revoked"):
    name: TypedText

    def sentence(self) -> str:
        return f"The API token “{self.name}” was revoked."


class Restored(Event, name="accounts.restored"):
    backup_taken_at: datetime

    def sentence(self) -> str:
        return f"It was restored from a backup of {self.backup_taken_at:%Y-%m-%d %H:%M} UTC."


class Reopened(Event, name="accounts.reopened"):
    # One or the other: a journal was supplied, or an administrator attested that there is none.
    expunged_again: int | None
    attested_by: UUID | None

    def sentence(self) -> str:
        if self.expunged_again is None:
            return "Sign-in was reopened on an attestation that there is no journal."
        return f"Sign-in was reopened after {self.expunged_again} expungements were applied again."


class ChecklistDismissed(Event, name="accounts.checklist_dismissed"):
    def sentence(self) -> str:
        return "The checklist for a new department was dismissed."
