"""Some people set beside the suspect: how each differs, and who cannot be a filler at all."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from witnesses.core.fillers.covers import Changes, could_show
from witnesses.core.fillers.features import Description, Features, Floats, Mask
from witnesses.core.fillers.looks import Looks
from witnesses.core.fillers.pictures import FACE, QUALITIES, copies, outlines_of, picture_gaps
from witnesses.core.fillers.portraits import Mark, Portrait

# In scale points between expected values. Two single codings give these at 2 and 3 points apart.
PLAIN, GROSS = 1.25, 1.75
FIT = "Fit to the description"
# No one is expected to be nearer a description than this.
_GOOD_FIT = 0.75
# Closer than this in their codings, even a witness with a good memory could not tell two apart.
_TWIN = 0.5
# Matching the suspect on what is described or salient is the aim, so it takes some other features.
_TWIN_FEATURES = 3


@dataclass(frozen=True)
class Terms:
    """What fillers are chosen for."""

    features: Features
    suspect: Portrait
    description: Description = field(default_factory=Description)
    changes: Changes = field(default_factory=Changes)


@dataclass(frozen=True)
class SuspectMark:
    mark: Mark
    recorded: bool
    described: bool
    hidden: bool
    shared: Mask  # (N,)

    @property
    def conspicuous(self) -> bool:
        """A small scar on a record may not show. A tattoo does, as does what the witness saw."""
        in_view = bool(self.mark.place) and could_show(self.mark)
        return self.recorded and in_view and (self.described or self.mark.kind == "tattoo")

    @property
    def pull(self) -> float:
        """How strongly it draws a mock witness from those who lack it, in nats."""
        if self.hidden or not could_show(self.mark):
            return 0
        return 1.5 * (1 + self.described) if self.conspicuous else 1 if self.described else 0.3


class Comparison:
    """Row 0 is the suspect, and the others follow in the order given."""

    def __init__(self, terms: Terms, others: Sequence[Portrait]) -> None:
        self.terms, self.features, self.people = terms, terms.features, [terms.suspect, *others]
        self.description = terms.description.whole(self.features)
        self.described = ~np.isnan(self.description)
        self.own = Looks.of(self.features, self.people)
        self.looks = self.own.as_described(self.description)
        self.hidden = np.array([terms.changes.hide_feature(key) for key in self.features.slots])
        self.salient = self.features.salient & ~self.hidden
        self.greyed = np.array([each.colour and terms.changes.grey for each in QUALITIES])
        self.pictures, self.outlines = picture_gaps(self.people), outlines_of(self.people)

    @cached_property
    def gaps(self) -> Floats:
        """From the suspect, (N, F). The description stands in where nothing else is known."""
        return self.own.mean - np.where(self.own.known[0], self.own.mean[0], self.looks.mean[0])

    @cached_property
    def settled(self) -> Mask:
        """Where a gap rests on more than a guess or on unconfirmed words, (N, F)."""
        confirmed = ~np.isnan(self.terms.description.confirmed(self.features))
        return self.own.known & (self.own.known[0] | confirmed)

    @cached_property
    def plain(self) -> Mask:
        """Where someone differs at a glance, (N, F)."""
        judged = self.own.known & (self.own.known[0] | self.described) & self.salient
        return judged & (np.abs(self.gaps) >= PLAIN)

    @cached_property
    def graded(self) -> tuple[list[str], Floats]:
        """The labels of all that can call for an override, and everyone's gaps in scale points."""
        scales = np.abs(self.gaps) * self.settled * self.salient
        face = np.nan_to_num(self.pictures[:, QUALITIES.index(FACE)])
        # A lighter face may be a brighter lamp, so it takes more to be gross.
        points = np.interp(face, [0, 1, 1.7, 5], [0, PLAIN, GROSS, 4])
        labels = [*(scale.label for scale in self.features.scales), FACE.label, FIT]
        return labels, np.column_stack([scales, points, self.misfit])

    @cached_property
    def misfit(self) -> Floats:
        """By how many points each fits the confirmed description worse than the suspect, (N,).

        It is a root mean square over what is known of them.
        """
        gaps = self.own.stated - self.terms.description.confirmed(self.features)
        counted = self.own.known & ~np.isnan(gaps) & ~self.hidden
        squares = np.where(counted, gaps**2, 0).sum(axis=1)
        misfit = np.sqrt(squares / np.maximum(counted.sum(axis=1), 1))
        return np.asarray(misfit - max(misfit[0], _GOOD_FIT)).clip(0)

    @cached_property
    def marks(self) -> list[SuspectMark]:
        """Those on the suspect's record that a photo could show, and all that were described."""
        described = [Mark(*each) for each in self.terms.description.marks]
        recorded = [
            mark
            for mark in self.terms.suspect.marks
            if (mark.place and could_show(mark)) or any(_same(mark, each) for each in described)
        ]
        unrecorded = [m for m in described if not any(_same(m, each) for each in recorded)]
        return [
            SuspectMark(
                mark,
                recorded=mark not in unrecorded,
                described=any(_same(mark, each) for each in described),
                hidden=self.terms.changes.hide_mark(mark),
                shared=np.array([any(_same(mark, m) for m in each.marks) for each in self.people]),
            )
            for mark in (*(_placed(each, described) for each in recorded), *unrecorded)
        ]

    def tattoos_of(self, row: int) -> list[Mark]:
        """Someone's tattoos that the photos show, where the suspect has none."""
        return [
            mark
            for mark in self.people[row].marks
            if mark.kind == "tattoo" and mark.place and could_show(mark)
            if not any(_same(mark, each.mark) for each in self.marks)
            and not self.terms.changes.hide_mark(mark)
        ]

    def differences(self, row: int) -> tuple[str, ...]:
        """Labels of all in which someone differs plainly from the suspect."""
        scales = [self.features.scales[slot].label for slot in np.flatnonzero(self.plain[row])]
        plain = (self.pictures[row] >= 1) & ~self.greyed
        qualities = [QUALITIES[index] for index in np.flatnonzero(plain)]
        pictures = [each.label for each in qualities if not each.quiet]
        scales += [FIT] * bool(self.misfit[row] >= PLAIN)
        return (*scales, *map(mark_label, self.tattoos_of(row)), *pictures)

    def same_person(self, row: int) -> Mask:
        """Who may be that person again, (N,). It includes them."""
        identities = self.people[row].identities
        same = copies(self.people, self.outlines, row)
        same |= [not identities.isdisjoint(each.identities) for each in self.people]
        same[row] = True
        return same

    @cached_property
    def bars(self) -> dict[int, str]:
        """By row, why someone can be no filler for this suspect. It completes "Filler 2 ..."."""
        sex = self.terms.suspect.sex
        reasons = {
            "differs in recorded sex": [sex and each.sex not in (0, sex) for each in self.people],
            "is so like the suspect that no witness could tell them apart": self._twins().tolist(),
            "may be the suspect under another record": self.same_person(0).tolist(),
        }
        return {int(row): why for why, rows in reasons.items() for row in np.flatnonzero(rows)}

    def _twins(self) -> Mask:
        coded = np.array([each.coded for each in self.people])
        both = ~np.isnan(coded - coded[0])
        squares = np.nansum((coded - coded[0]) ** 2, axis=1)
        free = (both & ~self.features.salient & ~self.described).sum(axis=1)
        return np.asarray((free >= _TWIN_FEATURES) & (squares < _TWIN**2 * both.sum(axis=1)))


def mark_label(mark: Mark) -> str:
    return mark.kind.capitalize() + f" on the {mark.place}" * bool(mark.place)


def _same(one: Mark, other: Mark) -> bool:
    return one.kind == other.kind and (one.place == other.place or not (one.place and other.place))


def _placed(mark: Mark, described: Sequence[Mark]) -> Mark:
    """Where the witness saw it, if the record does not say."""
    return mark if mark.place else next(each for each in described if _same(mark, each))
