"""A department's words, and which of them a typed word may mean."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from importlib.resources import files
from string import ascii_lowercase
from typing import NamedTuple
from uuid import UUID

from ledger.postgres import query
from mugshots.core.search_terms import NAME_KINDS, START_LENGTHS, TEXT
from mugshots.models import SearchWord

# Of each sort of likeness, for one typed word. The closest and commonest are kept.
_MOST = 40
_MOST_READ = 1000
# In a shorter word, one wrong letter gives a different word.
_SHORTEST_MISSPELT = 4
_SHORTEST_TWICE_MISSPELT = 6


class Likeness(Enum):
    """The value comes before the typed word, in saying why someone was found."""

    SAME = ""
    STEM = "a form of"
    FAMILIAR = "another form of"
    SOUND = "sounds like"
    START = "begins with"
    SPELLING = "spelt like"


class Word(NamedTuple):
    kind: str
    word: str
    likeness: Likeness
    # How many letters differ.
    edits: int = 0


def _stem(word: str) -> str:
    """Null for a word such as "the"."""
    return f"(ts_lexize('english_stem', {word}))[1]"


def _sounds(word: str) -> str:
    codes = f"ARRAY[dmetaphone({word}), dmetaphone_alt({word}), soundex({word})]"
    return f"CASE WHEN {word} ~ '^[a-z]+$' THEN array_remove({codes}, '') END"


_COUNT = f"""
INSERT INTO mugshots_searchword AS held (id, department_id, kind, word, entries, stem, sounds)
SELECT
    encode(substr(sha256(convert_to(department || term, 'UTF8')), 1, 16), 'hex')::uuid,
    department, kind, word, change,
    CASE WHEN kind = '{TEXT}' THEN {_stem("word")} END,
    CASE WHEN kind <> '{TEXT}' THEN {_sounds("word")} END
FROM (VALUES (%s::uuid)) own(department),
    unnest(string_to_array(%s, ' '), string_to_array(%s, ' ')::int[]) counted(term, change),
    LATERAL (VALUES (left(term, 1), substr(term, 2))) parts(kind, word)
ON CONFLICT (id) DO UPDATE SET entries = held.entries + excluded.entries
RETURNING CASE WHEN entries = 0 THEN id END
"""


def count(department: UUID, changes: Mapping[str, int]) -> None:
    """By term, how many more entries hold it. A word with a digit is only ever matched whole."""
    changed = {term: str(change) for term, change in changes.items() if change and term.isalpha()}
    if changed:
        rows = query(_COUNT, department, " ".join(changed), " ".join(changed.values()))
        if unused := [id for (id,) in rows if id]:
            SearchWord.objects.filter(id__in=unused).delete()


def _words_where(condition: str) -> str:
    """OFFSET 0 keeps the planner to the index that is meant."""
    return f"""(
        SELECT *, levenshtein(word, typed) AS edits, greatest(length(word), length(typed)) AS size
        FROM (SELECT * FROM mugshots_searchword WHERE {condition} OFFSET 0) found
        WHERE department_id = department
    ) word"""


_EACH = """
SELECT typed, alike.* FROM (VALUES (%s::uuid)) own(department),
    unnest(%s::text[]) asked(typed), LATERAL ({}) alike
"""
_RELATED = _EACH.format(f"""
    (SELECT 'START', kind, word, edits FROM (
        SELECT * FROM {_words_where("word > typed AND word < typed || chr(1114111) ORDER BY word")}
        WHERE length(typed) > {max(START_LENGTHS)} LIMIT {_MOST_READ}
    ) word ORDER BY entries DESC, word, kind LIMIT {_MOST + 1})
    UNION ALL
    SELECT 'STEM', kind, word, edits FROM {_words_where(f"stem = {_stem('typed')}")}
    UNION ALL
    (SELECT 'SOUND', kind, word, edits FROM {_words_where(f"sounds && {_sounds('typed')}")}
    WHERE edits <= CASE
        WHEN sounds && ARRAY[dmetaphone(typed), dmetaphone_alt(typed)] THEN (size + 1) / 2
        -- Soundex is coarser, but it alone takes SEAN for SHAWN.
        WHEN size > 4 THEN 2
    END AND length(typed) > 2
    ORDER BY edits, entries DESC, word, kind LIMIT {_MOST})
    UNION ALL
    SELECT '', '', '', 0 WHERE {_stem("typed")} IS NULL
""")
_BY_TRIGRAMS = _EACH.format(f"""
    SELECT 'SPELLING', kind, word, edits FROM {_words_where("word %% typed")}
    WHERE edits <= size / 3 ORDER BY edits, entries DESC, word, kind LIMIT {_MOST}
""")
_AMONG = """
SELECT word, kind FROM (
    SELECT * FROM mugshots_searchword WHERE word = ANY((SELECT string_to_array(%s, ' '))::text[])
    OFFSET 0
) found WHERE department_id = %s
"""


@dataclass
class Meanings:
    # By word, the kinds as which the department has it.
    kinds: dict[str, set[str]]
    # By typed word.
    alike: dict[str, list[Word]]
    # Such as "with" and "the".
    minor: set[str]
    # More words begin so than are given here.
    incomplete: bool = False


def look_up(department: UUID, typed: Collection[str], exact: Collection[str]) -> Meanings:
    """What each of `typed` may mean. Those of `exact` are only looked for as they are."""
    near = {word: (set(_one_edit(word)), _familiar().get(word, set())) for word in typed}
    wanted = {*exact, *typed, *(each for sets in near.values() for some in sets for each in some)}
    found = Meanings(defaultdict(set), defaultdict(list), set())
    for word, kind in query(_AMONG, " ".join(wanted), department):
        found.kinds[word].add(kind)
    for word, (misspelt, familiar) in near.items():
        for other in found.kinds.keys() & familiar:
            kinds = found.kinds[other] & set(NAME_KINDS)
            found.alike[word] += (Word(kind, other, Likeness.FAMILIAR) for kind in kinds)
        for other in found.kinds.keys() & misspelt:
            kinds = found.kinds[other]
            found.alike[word] += (Word(kind, other, Likeness.SPELLING, 1) for kind in kinds)
    rows = query(_RELATED, department, list(typed)) if typed else []
    unknown = [w for w in typed if w not in found.kinds and len(w) >= _SHORTEST_TWICE_MISSPELT]
    rows += query(_BY_TRIGRAMS, department, unknown) if unknown else []
    for word, likeness, kind, other, edits in rows:
        if not likeness:
            found.minor.add(word)
        elif other != word:
            found.alike[word].append(Word(kind, other, Likeness[likeness], edits))
    for words in found.alike.values():
        found.incomplete |= sum(each.likeness is Likeness.START for each in words) > _MOST
    return found


def _one_edit(word: str) -> Iterator[str]:
    """Trigrams miss these in a short word: SMTIH has only two of SMITH's."""
    letters = {*ascii_lowercase, *word}
    for at in range(len(word) + 1) if len(word) >= _SHORTEST_MISSPELT else ():
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in letters:
            yield head + letter + tail
            yield head + letter + tail[1:]


@cache
def _familiar() -> dict[str, set[str]]:
    """Each line of the file is a given name, then its familiar forms. It is model-authored."""
    found = defaultdict(set)
    for line in files("mugshots.core").joinpath("familiar_names.txt").read_text().splitlines():
        name, *forms = line.split()
        found[name].update(forms)
        for form in forms:
            found[form].add(name)
    return dict(found)
