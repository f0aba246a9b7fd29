from uuid import UUID

from ledger.registry import Event, Value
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
        said = {"read": "A person's record was read", "searched": "People were listed or searched"}
        return f"{said.get(self.what, 'An export was made')}{f': {self.note}' * bool(self.note)}."
