"""Hiding witnesses' names and contact details, wherever anyone typed them."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from ledger.events import PayloadRestated
from ledger.models import Envelope
from ledger.queries import history
from mugshots.core import names
from witnesses.events.cases import WitnessDetails
from witnesses.events.redactions import PackWordsHidden
from witnesses.models import Case
from witnesses.queries.links import records_in
from witnesses.queries.redactions import checked_words
from witnesses.queries.typed_text import Passage, passages

MARK = "[redacted]"
_EMAIL = re.compile(r"([\w.+'-]+)@[\w.-]+\w")
# Words of an address or a note on calling, which say nothing of whose it is.
_GENERIC = frozenset(
    """
    street st road rd avenue ave lane ln drive dr court ct way place pl boulevard blvd apartment apt
    flat unit suite floor box po calle avenida no tel phone mobile cell home work email mail fax ext
    call text only after before until am pm or and at on in of the de la el via co not do her his
    """.split()  # noqa: SIM905
)
_LONGEST_PHRASE = 6


@dataclass(frozen=True)
class Outgoing:
    """One typed text, as what is left of it on either side of each mark."""

    parts: list[str]

    def __str__(self) -> str:
        return MARK.join(self.parts)


class Redaction:
    mark = MARK

    def __init__(
        self, typed: Sequence[Passage], details: Sequence[WitnessDetails], words: Sequence[str]
    ) -> None:
        """Give every version of each witness's details, since a corrected name still identifies."""
        self.words, self._typed = list(words), typed
        contacts = [each.contact for each in details]
        self._whole = {*contacts, *(each.name for each in details)}
        self._details = names.NameMatcher(
            names=[each.name for each in details],
            phrases=[phrase for contact in contacts for phrase in _contact_phrases(contact)],
            phones=[phone for contact in contacts for phone in names.phones_in(contact)],
        )
        self._further = names.NameMatcher(phrases=words)

    @classmethod
    def of(cls, case: Case, words: Collection[str] | None) -> "Redaction":
        """With None for `words`, those of the case's last redacted pack."""
        # A witness carried in may have had another name or address in the other case.
        streams = list(records_in(case.id).values_list("id", flat=True))
        witnesses = history(case.department_id, streams)
        events = (record.event for each in witnesses if (record := each.record()))
        details = [part for e in events for _, part in e if isinstance(part, WitnessDetails)]
        further = words_last_hidden(case) if words is None else checked_words(words, "hide")
        return cls(passages(case), details, further)

    @cached_property
    def instead(self) -> dict[str, str]:
        """For each typed text that loses something, what goes out in its place."""
        return {text: str(out) for text, out in self._outgoing.items() if len(out.parts) > 1}

    @cached_property
    def texts(self) -> list[Outgoing]:
        """To be read by the officer: each wording once, and none that is wholly hidden."""
        return list({str(out): out for out in self._outgoing.values() if any(out.parts)}.values())

    @property
    def spared(self) -> list[str]:
        left = (part for out in self.texts for part in out.parts)
        return sorted({part[slice(*span)] for part in left for span in self._details.find(part)})

    @property
    def digest(self) -> str:
        """It changes whenever the officer would read something else."""
        return sha256(json.dumps([self.words, list(map(str, self.texts))]).encode()).hexdigest()

    def withheld(self, envelopes: Iterable[Envelope]) -> set[int]:
        """The positions of the events whose payloads hold hidden text."""
        found = {each.envelope.position for each in self._typed if each.text in self.instead}
        for envelope in envelopes:
            event = record.event if (record := envelope.record()) else None
            if isinstance(event, PayloadRestated) and event.position in found:
                found.add(envelope.position)
        return found

    @cached_property
    def _outgoing(self) -> dict[str, Outgoing]:
        return {each.text: self._hidden(each.text) for each in self._typed}

    def whole(self, text: str) -> str:
        """For text that was typed in another case."""
        return str(self._hidden(text))

    def excerpt(self, text: str, start: int, end: int) -> str:
        """Part of a typed text, without whatever the whole of it loses there."""
        within = [
            (max(first, start) - start, min(last, end) - start)
            for first, last in self._spans(text)
            if first < end and last > start
        ]
        return str(_without(text[start:end], within))

    def _hidden(self, text: str) -> Outgoing:
        return _without(text, self._spans(text))

    def _spans(self, text: str) -> Sequence[tuple[int, int]]:
        if text in self._whole:
            return [(0, len(text))]
        spans = [*self._details.find(text, spare_ordinary=True), *self._further.find(text)]
        return list(names.joined(text, spans))


def _without(text: str, spans: Iterable[tuple[int, int]]) -> Outgoing:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return Outgoing([text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)])


def words_last_hidden(case: Case) -> list[str]:
    chosen = history(case.department_id, [case.id]).filter(type=PackWordsHidden.event_type).last()
    event = record.event if chosen and (record := chosen.record()) else None
    return list(event.words) if isinstance(event, PackWordsHidden) else []


def _contact_phrases(contact: str) -> Iterator[str]:
    """Each email address, and every run of words that holds one which tells: Elm, Elm Street."""
    for email in _EMAIL.finditer(contact):
        yield from (email[0], email[1])
    rest = _EMAIL.sub(",", contact)
    for phone in names.phones_in(rest):
        rest = rest.replace(phone, ",")
    for part in re.split(r"[,;:\n()]", rest):
        words = [word for word in part.split() if names.plain(word)]
        # Beside a house number, even a word in small letters is part of an address.
        numbered = any(word[0].isdigit() and not _is_generic(word) for word in words)
        telling = [
            not _is_generic(word)
            and (len(word) > 3 if word.isdigit() else numbered or not word.islower())
            for word in words
        ]
        if len(words) > 1 or (words and not _is_generic(words[0])):
            yield part
        for first in range(len(words)):
            for last in range(first, min(len(words), first + _LONGEST_PHRASE)):
                if any(telling[first : last + 1]):
                    yield " ".join(words[first : last + 1])


def _is_generic(word: str) -> bool:
    return names.plain(word).lstrip("0123456789") in _GENERIC
