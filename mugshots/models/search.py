"""The index of the people search. `mugshots.search.index` writes both tables."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models

from ledger.models import Projection


class SearchEntry(Projection):
    """Every term that finds one person, so that a name, a charge and a filter meet in one index."""

    id = models.UUIDField(primary_key=True)
    department_id = models.UUIDField()
    person = models.UUIDField()
    # Of the person's newest record or booking.
    position = models.BigIntegerField()
    # The department's setting under which this entry stands. Null is either.
    juveniles = models.BooleanField(null=True)
    terms = SearchVectorField()

    class Meta:
        indexes = [
            models.Index(fields=["department_id", "position"], name="newest_entries"),
            # Every search reads the whole list of pending entries, which is 4 MB by default.
            GinIndex(fields=["terms"], name="entries_by_term", gin_pending_list_limit=512),
        ]

    def __str__(self) -> str:
        return f"Search entry {self.id}"


class SearchWord(Projection):
    """A word of a name, mark or charge. Spellings are compared here, once for all who share it."""

    id = models.UUIDField(primary_key=True)
    department_id = models.UUIDField()
    kind = models.CharField(max_length=1)
    word = models.TextField(db_collation="C")
    # How many entries hold it. It goes with the last of them.
    entries = models.IntegerField()
    stem = models.TextField(null=True)
    sounds = ArrayField(models.TextField(), null=True)

    class Meta:
        indexes = [
            models.Index(fields=["word"], name="words_in_order"),
            models.Index(
                fields=["stem"], condition=models.Q(stem__isnull=False), name="words_by_stem"
            ),
            GinIndex(fields=["sounds"], name="words_by_sound", gin_pending_list_limit=64),
            GinIndex(
                fields=["word"],
                opclasses=["gin_trgm_ops"],
                name="words_by_trigram",
                gin_pending_list_limit=64,
            ),
        ]

    def __str__(self) -> str:
        return f"Search word {self.id}"
