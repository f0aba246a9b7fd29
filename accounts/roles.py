"""Who may do what. Operations, pages, admin and API all ask this one table."""

from enum import Enum

from django.db import models


class Role(models.TextChoices):
    ADMINISTRATOR = "administrator"
    SUPERVISOR = "supervisor"
    CODER = "coder"
    INVESTIGATOR = "investigator"
    ANALYST = "analyst"


class Right(Enum):
    """The value completes the sentence "Your role does not allow you to …"."""

    MANAGE_DEPARTMENT = "manage the department"
    READ_CATALOGUE = "read the feature catalogue"
    READ_OFFENDERS = "read offenders' records"
    EDIT_OFFENDERS = "change offenders' records"
    SEAL = "seal or expunge records"
    SEE_PHOTOS = "see photos"
    CODE = "code photos"
    REVIEW_CODINGS = "see or withdraw other people's codings"
    WORK_CASES = "work on cases"
    RUN_DRILLS = "run drills"
    OVERRIDE = "grant an override"
    ANALYSE = "read analyses"
    TUNE = "change how searches are ranked"
    AUDIT = "read the ledger"


RIGHTS: dict[str, set[Right]] = {
    Role.ADMINISTRATOR: set(Right) - {Right.OVERRIDE},
    Role.SUPERVISOR: set(Right) - {Right.MANAGE_DEPARTMENT, Right.TUNE},
    Role.CODER: {Right.READ_CATALOGUE, Right.SEE_PHOTOS, Right.CODE},
    Role.INVESTIGATOR: {
        Right.READ_CATALOGUE,
        Right.READ_OFFENDERS,
        Right.SEE_PHOTOS,
        Right.WORK_CASES,
        Right.RUN_DRILLS,
    },
    Role.ANALYST: {Right.READ_CATALOGUE, Right.ANALYSE, Right.TUNE},
}
