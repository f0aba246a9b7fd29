"""A statement as a list of phrases, each with what it can mean."""

import re
from dataclasses import dataclass

from witnesses.core.statements.measures import Measure, measures_in
from witnesses.core.statements.vocabulary import Language, Meaning, Vocabulary, spelt

_PIECES = re.compile(
    r"(?P<word>[^\W_]+(?:['’][^\W\d_]+|[\u0300-\u036f]+[^\W_]*)*)"
    r"|(?P<comma>[,()…]|\.{2,}|\s[-–—/]+\s|[–—])|(?P<stop>[.;!?\n])|(?P<be>[:=])|(?P<and>[&+])"
)


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    meaning: Meaning
    measure: Measure | None = None

    def has(self, *roles: str) -> bool:
        return any(role in self.meaning.roles for role in roles)

    @property
    def names_a_feature(self) -> bool:
        """As "goatee" does."""
        return "" in self.meaning.answers

    @property
    def describes(self) -> bool:
        """As an adjective does."""
        return any(part and ":" not in part for part in self.meaning.answers)

    @property
    def is_unknown(self) -> bool:
        return not (self.meaning.roles or self.meaning.answers or self.measure)


def tokens_of(statement: str, vocabulary: Vocabulary) -> tuple[list[Token], Language]:
    """The longest known phrase wins, so that "light brown" is not "light" and "brown"."""
    pieces = list(_PIECES.finditer(statement))
    words = [spelt(piece["word"] or "") for piece in pieces]
    language = vocabulary.language_of(words)
    measures, tokens, at = list(measures_in(statement)), list[Token](), 0
    while at < len(pieces):
        start, length, meaning = pieces[at].start(), 1, None
        if measures and measures[0].start <= start:
            measure = measures.pop(0)
            tokens.append(Token(measure.start, measure.end, Meaning(language), measure))
            while at < len(pieces) and pieces[at].start() < measure.end:
                at += 1
            continue
        if not words[at]:
            meaning = Meaning(language, {str(pieces[at].lastgroup): ""})
        for size in range(min(vocabulary.longest, len(pieces) - at), 0, -1):
            phrase = tuple(words[at : at + size])
            if not meaning and all(phrase) and (meaning := vocabulary.meaning(phrase, language)):
                length = size
        tokens.append(Token(start, pieces[at + length - 1].end(), meaning or Meaning(language)))
        at += length
    return tokens, language
