"""What a statement says of the person, with the words that each fact came from.

It reads by rule, and in doubt proposes nothing.
"""

from collections.abc import Iterator, Sequence

from mugshots.core.scale import LOWEST
from witnesses.core.statements.marks import places_of
from witnesses.core.statements.measures import with_measures
from witnesses.core.statements.modifiers import (
    MIDDLE,
    degree_word,
    denial_of,
    graded,
    is_amount,
    is_doubtful,
)
from witnesses.core.statements.nouns import Subject
from witnesses.core.statements.people import set_aside_others, sex_of, sex_word
from witnesses.core.statements.proposals import Proposal, settled
from witnesses.core.statements.subjects import measures_the_person, subjects_of
from witnesses.core.statements.tokens import PADDING, Token, tokens_of
from witnesses.core.statements.vocabulary import ONLY_DENIED, PERSON, Vocabulary

# How far "over six feet" or "under thirty" is taken to reach, in centimetres or years.
_OPEN_END = 8


def read_statement(statement: str, vocabulary: Vocabulary) -> list[Proposal]:
    """In the order said. Of two answers that disagree, neither is proposed."""
    tokens = with_measures(tokens_of(statement, vocabulary))
    set_aside_others(tokens)
    heard = [each for each in tokens if not (each.set_aside or is_doubtful(each))]
    corrections = [each.start for each in tokens if each.has("correction")]
    return settled(_proposals(heard, vocabulary), corrections)


def _proposals(tokens: Sequence[Token], vocabulary: Vocabulary) -> Iterator[Proposal]:
    subjects = {each: subjects_of(each) for each in tokens if each.has("adjective")}
    # In "a thick beard", the adjective's answer replaces the noun's own.
    replaced = {
        (subject.noun, feature)
        for adjective in subjects
        for subject in subjects[adjective]
        for feature in adjective.answers.get(subject.part, {})
        if subject.noun is not adjective and not (subject.apart and denial_of(adjective))
    }
    yield from _sex(tokens, [each for each in subjects if subjects[each][0].part == PERSON])
    for token in tokens:
        for subject in subjects.get(token, ()):
            yield from _described(token, subject)
        if token.has("measure"):
            yield from _measured(token)
        elif token.has("mark", "feature") and not token.opener().has("mine"):
            found = _marked(token, vocabulary) if token.has("mark") else _named(token)
            yield from (each for each in found if (token, each.key) not in replaced)


def _sex(tokens: Sequence[Token], of_person: Sequence[Token]) -> Iterator[Proposal]:
    if word := sex_word(tokens):
        yield _proposal("sex", "", sex_of(word), word)
    elif not any(each.has("neuter") for each in tokens):
        # Spanish says it with an ending: "era alta".
        gendered = [each for each in of_person if each.has("gender") and PERSON in each.answers]
        if len({each.roles["gender"] for each in gendered}) == 1:
            yield _proposal("sex", "", gendered[0].roles["gender"], gendered[0])


def _measured(measure: Token) -> Iterator[Proposal]:
    if not measures_the_person(measure):
        return
    over = measure.previous.has("over") or measure.next.has("at_least")
    under = measure.previous.has("under") or measure.next.has("at_most")
    if denial_of(measure):
        # "Not over thirty" is under it, but "not thirty" says nothing.
        over, under = under, over
        if not (over or under):
            return
    low, high = measure.bounds
    bounds = low - _OPEN_END * under, high + _OPEN_END * over
    yield _proposal(measure.roles["measure"], "", bounds, measure)


def _described(adjective: Token, subject: Subject) -> Iterator[Proposal]:
    denial, degree = denial_of(adjective), degree_word(adjective)
    if subject.noun and subject.part != PERSON and not (subject.by_verb or subject.apart):
        denial = denial or denial_of(subject.noun)  # "No tenía el pelo largo."
    words = [adjective, degree, denial, subject.noun if subject.part != PERSON else None]
    # Someone with no long beard may have a short one, but someone who is not bald has hair.
    denies_all = not (degree or (subject.noun and subject.noun.has("feature")))
    for feature, value in adjective.answers.get(subject.part, {}).items():
        if not denial:
            yield _proposal("answer", feature, graded(feature, value, adjective), *words)
        elif opposite := _opposite_denied(adjective, subject.part, feature):
            yield _proposal("answer", feature, MIDDLE, *words, opposite, denial_of(opposite))
        elif is_amount(feature) and value > LOWEST and denies_all:
            yield _proposal("answer", feature, LOWEST, *words)
        elif not is_amount(feature) and degree and degree.has("very") and subject.part == PERSON:
            yield _proposal("answer", feature, MIDDLE, *words)


def _opposite_denied(adjective: Token, part: str, feature: str) -> Token | None:
    """The other half of "not fat, not thin"."""
    between = ("comma", "and", "but", "or", "not", "be", "pronoun", *PADDING)
    for other in (adjective.before(*between), adjective.after(*between)):
        values = [each.answers.get(part, {}).get(feature, MIDDLE) for each in (adjective, other)]
        if min(values) < MIDDLE < max(values) and denial_of(other):
            return other
    return None


def _named(noun: Token) -> Iterator[Proposal]:
    denial, degree = denial_of(noun), degree_word(noun)
    for feature, value in noun.answers[""].items():
        # With no goatee, or no long beard, there may be another kind.
        names_any_kind = value in (ONLY_DENIED, MIDDLE + 1) or noun.has("any_amount")
        if not denial and value != ONLY_DENIED:
            yield _proposal("answer", feature, graded(feature, value, noun), noun, degree)
        elif denial and is_amount(feature) and names_any_kind:
            yield _proposal("answer", feature, LOWEST, noun, denial)


def _marked(mark: Token, vocabulary: Vocabulary) -> Iterator[Proposal]:
    kind, denial = mark.roles["mark"], denial_of(mark)
    senses = vocabulary.for_marks | mark.answers
    for place, word in places_of(mark).items():
        if denial and place and word.after("comma").has("but"):
            continue  # "None on his face, but one on his neck."
        if denial:
            # "No tattoos" denies them in every place.
            denied = (senses[each] for each in senses if each.startswith(f"{kind}:{place}"))
            for feature in (feature for answers in denied for feature in answers):
                yield _proposal("answer", feature, LOWEST, denial, mark, word)
            continue
        yield _proposal("mark", kind, place, mark, word)
        for feature, value in senses.get(f"{kind}:{place}", {}).items():
            yield _proposal("answer", feature, graded(feature, value, mark), mark, word)


def _proposal(
    fact: str, key: str, value: int | str | tuple[int, int], *words: Token | None
) -> Proposal:
    said = [each for each in words if each]
    return Proposal(fact, key, value, min(w.start for w in said), max(w.end for w in said))
