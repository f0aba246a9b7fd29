"""Hiding witnesses' names and contact details, wherever anyone typed them."""

import json
import re
from collections.abc import Iterable

from ledger.blackouts import texts_in
from witnesses.events import WitnessDetails

MARK = "[redacted]"


class Redactor:
    def __init__(self, details: Iterable[WitnessDetails]) -> None:
        """Give every version of each witness's details, since a corrected name still identifies."""
        phrases: set[str] = set()
        words: set[str] = set()
        for each in details:
            phrases |= {each.name, each.contact}
            phrases |= {part for part in re.split(r"\s*[,;\n]\s*", each.contact) if len(part) > 4}
            phrases |= set(re.findall(r"\S+@\S+\w|\+?\(?\d[\d ().-]{5,}\d", each.contact))
            words |= set(re.findall(r"\w{2,}", each.name))
        options = [
            *(
                f"(?i:{re.escape(text)})"
                for text in sorted(filter(None, phrases), key=len, reverse=True)
            ),
            # Part of a name only with a capital: a Mr Long must not cost the record "a long nose".
            *(f"{re.escape(word[0].upper())}(?i:{re.escape(word[1:])})" for word in words),
        ]
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(options) or '(?!)'})(?!\w)")

    def __call__(self, text: str) -> str:
        return self._pattern.sub(MARK, text)

    def finds(self, payload: str) -> bool:
        return any(self._pattern.search(text) for _, text in texts_in(json.loads(payload)))
