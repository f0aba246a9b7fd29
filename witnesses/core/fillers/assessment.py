"""What is to be said of one lineup: who differs, what the suspect alone has, and how fair it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from retrieval.core.photo_measures import Box
from retrieval.core.records import SexCode
from witnesses.core.fillers.comparison import FIT, GROSS, PLAIN, Comparison, Terms, mark_label
from witnesses.core.fillers.covers import could_show, cover_for, remedy_for
from witnesses.core.fillers.features import Mask
from witnesses.core.fillers.pictures import QUALITIES, picture_gaps
from witnesses.core.fillers.portraits import Portrait

# Stands for a mark's own label wherever the text outlives the person's record.
ANY_MARK = "A scar, mark or tattoo"
# What PLAIN is to a salient feature. Values of the others are drawn further towards the usual.
_FINE = 0.95
# The suspect's picture stands out if it is this many times as far off as the fillers' are apart.
_APART = 1.5


@dataclass(frozen=True)
class Flag:
    """Something that the suspect alone has."""

    label: str
    sentence: str
    # "cover" or "grey", if such a change to all the photos would answer it.
    remedy: str = ""
    box: Box | None = None
    answered: bool = False
    # It needs an override for as long as it is not answered.
    blocks: bool = False
    mark: bool = False


class Findings:
    """Fillers are numbered from 1."""

    def __init__(self, terms: Terms, fillers: Sequence[Portrait]) -> None:
        self.comparison = comparison = Comparison(terms, fillers)
        self.rows = list(range(1, len(fillers) + 1))
        self.differs = {row: found for row in self.rows if (found := comparison.differences(row))}
        # The keys of the scales that would only repeat what is said of a mark.
        self._marked = {f"{each.mark.kind}s" for each in comparison.marks if could_show(each.mark)}
        flags = (*self._marks(), *self._features(), *self._pictures()) if fillers else ()
        self.flags = tuple(dict.fromkeys(flags))

    @property
    def unfit(self) -> dict[int, str]:
        found = {}
        for row in self.rows:
            earlier = np.flatnonzero(self.comparison.same_person(row)[1:row])
            if row in self.comparison.bars:
                found[row] = self.comparison.bars[row]
            elif len(earlier):
                found[row] = f"may be the same person as filler {earlier[0] + 1}"
        return found

    @property
    def reasons(self) -> tuple[str, ...]:
        """Why a supervisor must decide. One plain gap may be a coder's error, and is only shown."""
        labels, gaps = self.comparison.graded
        most = (gaps[1:] >= PLAIN).sum(axis=0) > len(self.rows) / 2
        found = [flag.sentence for flag in self.flags if flag.blocks]
        if len({each.sex for each in self.comparison.people} - {SexCode.UNKNOWN}) > 1:
            found.append("The lineup holds both men and women. Record the suspect's sex.")
        if most.any():
            found.append(f"Most fillers differ from the suspect in {_listed(labels, most)}.")
        for row in self.rows:
            if (gross := (gaps[row] >= GROSS) & ~most).any():
                found.append(f"Filler {row} is far from the suspect in {_listed(labels, gross)}.")
        return tuple(found)

    @property
    def stands_out(self) -> tuple[str, ...]:
        open_flags = (flag for flag in self.flags if not flag.answered)
        return tuple(dict.fromkeys(ANY_MARK if flag.mark else flag.label for flag in open_flags))

    @property
    def unlike_on(self) -> tuple[str, ...]:
        marks = {mark_label(each) for row in self.rows for each in self.comparison.tattoos_of(row)}
        labels = (label for each in self.differs.values() for label in each)
        return tuple(dict.fromkeys(ANY_MARK if label in marks else label for label in labels))

    @property
    def matched_on(self) -> tuple[str, ...]:
        comparison = self.comparison
        people, known = comparison.people, comparison.own.known.all(axis=0)
        labels = ["Recorded sex"] * all(each.sex for each in people)
        labels += [
            comparison.features.scales[s].label for s in np.flatnonzero(known & comparison.salient)
        ]
        if all(each.measures for each in people):
            labels += [each.label for each in QUALITIES if not (each.quiet or each.colour)]
        marked = [each.label for each in comparison.features.scales if each.key in self._marked]
        unlike = (*self.unlike_on, *self.stands_out, *marked)
        return tuple(each for each in labels if each not in unlike)

    @property
    def not_assessed(self) -> tuple[str, ...]:
        """What matters here, and is not known of every member."""
        comparison = self.comparison
        matters = (comparison.salient | comparison.described) & ~comparison.hidden
        unknown = np.flatnonzero(matters & ~comparison.own.known.all(axis=0))
        labels = [FIT] * (not comparison.described.any())
        labels += [comparison.features.scales[slot].label for slot in unknown]
        labels += ["Background and lighting"] * (not all(p.measures for p in comparison.people))
        if any(np.isnan(each.years) for each in comparison.people[1:]):
            labels.append("Whether every filler is an adult")
        return (*labels, "Clothing", "Marks that no record lists")

    @property
    def basis(self) -> tuple[str, ...]:
        people, description = self.comparison.people, self.comparison.terms.description
        sources = {
            "the roster": sum(not np.isnan(each.recorded).all() for each in people),
            "ratings": sum(bool(each.codings.any()) for each in people),
            "the photo model": sum(
                bool(each.sighting) or not np.isnan(each.predicted).all() for each in people
            ),
            "measures of the photos": sum(bool(each.measures) for each in people),
        }
        said = {
            "the witness's answers": description.answers or description.said,
            "an unconfirmed reading of the witness's words": (
                description.read_answers or description.read_said
            ),
        }
        return (
            *(name for name, given in said.items() if given),
            *(
                name + f" (for {count} of {len(people)})" * (count < len(people))
                for name, count in sources.items()
                if count
            ),
        )

    def _marks(self) -> Iterator[Flag]:
        for each in self.comparison.marks:
            if (sharing := int(each.shared[1:].sum())) >= min(2, len(self.rows)):
                continue
            label, fillers = mark_label(each.mark), "only one filler" if sharing else "no filler"
            if not each.recorded:
                sentence = (
                    f"The witness described a {label.lower()}. The suspect's record does not list "
                    f"one, and {fillers}'s does. See whether the suspect's photo shows it."
                )
            else:
                too = ", as the witness described" * each.described
                sentence = (
                    f"The suspect has a {label.lower()}{too}, and {fillers}'s record lists one."
                )
            if not could_show(each.mark):
                yield Flag(label, f"{sentence} It lies outside a photo of the face.", answered=True)
                continue
            blocks = each.conspicuous and not each.hidden
            yield Flag(label, sentence, "cover", cover_for(each.mark), each.hidden, blocks, True)

    def _features(self) -> Iterator[Flag]:
        comparison = self.comparison
        features, gaps = comparison.features, comparison.gaps[1:]
        noticed = features.salient | features.distinctive | comparison.described
        least = np.where(features.salient | features.distinctive, PLAIN, _FINE)
        alone = (gaps >= least).all(axis=0) | (gaps <= -least).all(axis=0)
        alone &= comparison.described | ~np.isnan(comparison.own.stated[0])
        for slot in np.flatnonzero(noticed & alone):
            scale, known = features.scales[slot], comparison.own.known[:, slot]
            if scale.key in self._marked:
                continue
            end = scale.high if gaps[0, slot] < 0 else scale.low
            if known[0]:
                suspect = "the suspect is"
            elif comparison.described[slot]:
                suspect = "the person described is"
            else:
                suspect = "the suspect seems"
            fillers = "any filler" if known[1:].all() else "any filler is known to be"
            sentence = f"{scale.label}: {suspect} much nearer “{end}” than {fillers}."
            hidden = bool(comparison.hidden[slot])
            yield Flag(scale.label, sentence, remedy_for(scale.key), answered=hidden)

    def _pictures(self) -> Iterator[Flag]:
        comparison = self.comparison
        gaps = comparison.pictures[1:]
        among = np.mean(
            [picture_gaps(comparison.people, row)[1:] for row in self.rows], axis=(0, 1)
        )
        alone = (gaps >= 1).all(axis=0) & (gaps.mean(axis=0) >= _APART * among)
        for index in np.flatnonzero(alone):
            if not (quality := QUALITIES[index]).quiet:
                sentence = f"{quality.label}: the suspect's photo is unlike all the others."
                remedy, answered = "grey" * quality.colour, bool(comparison.greyed[index])
                yield Flag(quality.label, sentence, remedy, answered=answered)


def _listed(labels: Sequence[str], chosen: Mask) -> str:
    return ", ".join(compress(labels, chosen)).lower()
