from collections.abc import Collection
from datetime import date, datetime
from functools import cache
from typing import Any
from uuid import UUID, uuid4, uuid5
from zoneinfo import ZoneInfo, available_timezones

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Upper
from django.utils.crypto import salted_hmac

from accounts.customs import Customs, DateOrder, PaperSize, Units, usual_in
from accounts.roles import RIGHTS, Right, Role
from ledger.models import Projection
from ledger.registry import Record

USERNAME_LENGTH = 150
PASSWORD_LENGTH = 1000
CODE_LENGTH = 40
TOKEN_NAME_LENGTH = 100


def between(lowest: int, highest: int) -> list[Any]:
    return [MinValueValidator(lowest), MaxValueValidator(highest)]


@cache
def time_zones() -> list[tuple[str, str]]:
    return [(name, name) for name in sorted(available_timezones())]


def _or_by_zone(kind: type[models.TextChoices]) -> list[tuple[str, Any]]:
    return [("", "As is usual in the time zone"), *kind.choices]


class Department(Projection):
    """Its id is also the id of its chain."""

    class Interview(models.TextChoices):
        ADAPTIVE = "adaptive", "Adaptive: each question follows from the answers so far"
        FIXED = "fixed", "Fixed: the selected features, then the rest in catalogue order"

    class Lineup(models.TextChoices):
        SIMULTANEOUS = "simultaneous"
        SEQUENTIAL = "sequential"

    id = models.UUIDField(primary_key=True)
    slug = models.SlugField(unique=True)
    demo = models.BooleanField("demonstration")
    name = models.CharField(max_length=200)
    time_zone = models.CharField(max_length=64, choices=time_zones)
    units = models.CharField(max_length=16, choices=_or_by_zone(Units), blank=True)
    date_order = models.CharField(max_length=16, choices=_or_by_zone(DateOrder), blank=True)
    paper_size = models.CharField(max_length=16, choices=_or_by_zone(PaperSize), blank=True)
    viewing_cap = models.PositiveSmallIntegerField(
        validators=between(1, 500),
        help_text="The most photos that one witness sees. Accuracy falls after 100 to 200.",
    )
    page_size = models.PositiveSmallIntegerField(
        "photos a page", validators=between(1, 24), help_text="1 shows them one at a time."
    )
    credential_minutes = models.PositiveSmallIntegerField(
        "witness's access, in minutes", validators=between(5, 480)
    )
    include_juveniles = models.BooleanField(
        help_text="Search bookings of people who were under 18 at booking."
    )
    interview = models.CharField(max_length=16, choices=Interview)
    set_size = models.PositiveSmallIntegerField("selected features", validators=between(1, 50))
    nightly_hour = models.PositiveSmallIntegerField(
        "hour of the nightly run", validators=between(0, 23)
    )
    lineup_mode = models.CharField("lineups", max_length=16, choices=Lineup)
    lineup_fillers = models.PositiveSmallIntegerField(
        "fillers in a lineup", validators=between(5, 11)
    )
    second_coding_every = models.PositiveSmallIntegerField(
        "code twice one photo in",
        validators=between(0, 1000),
        help_text="0 turns second codings off.",
    )
    retention_years = models.PositiveSmallIntegerField(
        "review bookings after, in years", null=True, blank=True, validators=between(1, 120)
    )
    photo_model = models.BooleanField(
        "predict codings from photos",
        help_text="It downloads 1.5 GB once. Some places restrict face analysis.",
    )
    lockout_after = models.PositiveSmallIntegerField(
        "failed sign-ins that lock an account", validators=between(3, 10)
    )
    idle_minutes = models.PositiveSmallIntegerField(
        "idle minutes that end a sign-in", validators=between(5, 120)
    )
    # From a restore until later expungements have been applied again. No one can sign in.
    awaiting_journal = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "department"

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def customs(self) -> Customs:
        usual = usual_in(self.time_zone)
        return Customs(
            self.units or usual.units,
            self.date_order or usual.date_order,
            self.paper_size or usual.paper_size,
        )

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()


class DepartmentRecord(Projection):
    """A row that belongs to one department. Its id is the id of its stream."""

    id = models.UUIDField(primary_key=True)
    department = models.ForeignKey(Department, models.PROTECT, related_name="+", db_index=False)
    # Of the event that created it: an order, and an integer key, that replay reproduces.
    position = models.BigIntegerField()
    created_at = models.DateTimeField("created")

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["department", "position"])]

    @staticmethod
    def origin(record: Record[Any]) -> dict[str, Any]:
        """The columns above, for a row that `record` creates."""
        return {
            "id": record.stream,
            "department_id": record.chain,
            "position": record.position,
            "created_at": record.at,
        }


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(DepartmentRecord, AbstractBaseUser):
    """A member of staff. No user, however senior, reaches a second department."""

    username = models.CharField(
        max_length=USERNAME_LENGTH, unique=True, validators=[UnicodeUsernameValidator()]
    )
    full_name = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)
    roles = ArrayField(models.CharField(max_length=16, choices=Role))
    is_active = models.BooleanField("active", default=True)
    failed_sign_ins = models.PositiveSmallIntegerField(default=0)
    locked = models.BooleanField(default=False)
    # Part of every sign-in's hash, so that raising it ends them all, for good.
    sign_in_epoch = models.BigIntegerField(default=0)

    objects = UserManager()
    unprojected = ("password", "last_login")

    USERNAME_FIELD = "username"
    # Each part of the admin asks for its own right.
    is_staff = True
    # Set for a request that carries an API token, which may allow less than the roles do.
    token_rights: Collection[str] | None = None

    class Meta(DepartmentRecord.Meta):
        constraints = [models.UniqueConstraint(Upper("username"), name="username_in_any_case")]

    def __str__(self) -> str:
        return self.username

    def can(self, right: Right) -> bool:
        in_scope = self.token_rights is None or right.name in self.token_rights
        return self.is_active and in_scope and any(right in RIGHTS[role] for role in self.roles)

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        state = f"{self.password} {self.sign_in_epoch}"
        return salted_hmac("sign-in", state, secret=secret, algorithm="sha256").hexdigest()

    @property
    def sign_in_stream(self) -> UUID:
        """Apart from the account's own, so that signing in never makes an edit stale."""
        return uuid5(self.id, "sign-ins")

    @property
    def may(self) -> dict[str, bool]:
        """For templates: `user.may.WORK_CASES`."""
        return {right.name: self.can(right) for right in Right}


class Access(DepartmentRecord):
    """Who looked at what, when, and for which case."""

    class What(models.TextChoices):
        READ = "read", "Read a person's record"
        SEARCHED = "searched", "Listed or searched people"
        OPENED = "opened", "Opened a case"
        EXPORTED = "exported", "Exported"

    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    what = models.CharField(max_length=16, choices=What)
    subject = models.UUIDField(null=True, db_index=True)
    case = models.UUIDField(null=True)
    note = models.TextField()

    class Meta(DepartmentRecord.Meta):
        verbose_name, verbose_name_plural = "access", "access log"
        indexes = [
            *DepartmentRecord.Meta.indexes,
            models.Index(fields=["department", "created_at", "position"]),
            models.Index(
                fields=["case"], condition=models.Q(case__isnull=False), name="accesses_by_case"
            ),
        ]

    def __str__(self) -> str:
        return f"Access {self.position}"


class ApiToken(models.Model):
    """Not a projection: secrets stay out of events."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE)
    name = models.CharField(max_length=TOKEN_NAME_LENGTH)
    rights = ArrayField(models.CharField(max_length=32))
    read_only = models.BooleanField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Token of {self.user_id}"


class SecondFactor(models.Model):
    """Not a projection. The secret is encrypted, and the recovery codes are hashed."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    secret = models.TextField()
    # The 30-second step of the last code accepted, so that no code works twice.
    last_step = models.BigIntegerField()
    recovery_codes = ArrayField(models.CharField(max_length=64))

    def __str__(self) -> str:
        return f"Second factor of {self.user_id}"


class Receipt(models.Model):
    """What a keyed request was answered with, if not the stream of its first event.

    Not a projection: an answer is no fact about the department.
    """

    key = models.CharField(max_length=64, primary_key=True)
    record = models.UUIDField()

    def __str__(self) -> str:
        return self.key


class Guesses(models.Model):
    """Failed attempts from one network address, in one window of time."""

    key = models.CharField(max_length=64, primary_key=True)
    window = models.BigIntegerField(db_index=True)
    count = models.IntegerField()

    def __str__(self) -> str:
        return self.key
