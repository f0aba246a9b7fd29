from django.db import models

from accounts.models import DepartmentRecord

LONGEST = 2000
_IN_SPANISH = "If this is empty, a witness who reads Spanish is shown the English."


class Wording(DepartmentRecord):
    """A version of what a department adds to a witness's instructions. The latest is in use."""

    number = models.PositiveSmallIntegerField()
    viewing = models.TextField(
        "before a mug-book viewing",
        max_length=LONGEST,
        blank=True,
        help_text="One statement a line.",
    )
    viewing_in_spanish = models.TextField(
        "the same in Spanish", max_length=LONGEST, blank=True, help_text=_IN_SPANISH
    )
    lineup = models.TextField(
        "before a lineup", max_length=LONGEST, blank=True, help_text="One statement a line."
    )
    lineup_in_spanish = models.TextField(
        "the same in Spanish", max_length=LONGEST, blank=True, help_text=_IN_SPANISH
    )

    class Meta(DepartmentRecord.Meta):
        verbose_name, verbose_name_plural = "wording of instructions", "instructions for witnesses"
        constraints = [
            models.UniqueConstraint(fields=["department", "number"], name="wording_numbers")
        ]

    def __str__(self) -> str:
        return f"Wording {self.number}"

    def lines(self, *, lineup: bool, language: str) -> list[str]:
        english, spanish = (
            (self.lineup, self.lineup_in_spanish)
            if lineup
            else (self.viewing, self.viewing_in_spanish)
        )
        return ((language == "es" and spanish) or english).splitlines()
