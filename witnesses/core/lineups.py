"""Choosing fillers and estimating a lineup's fairness.

Faces are rows of F scale values from 1 to 5, with NaN where a value is unknown.
"""

import numpy as np
from numpy.typing import NDArray

Faces = NDArray[np.float64]
Mask = NDArray[np.bool_]

# Candidates from each of three rankings: by the description, by the suspect's own looks, and by
# the salient ones among those.
POOL = 100
# A filler fits if it is within this many points of the description (root mean square), or no
# further from it than the suspect is, or than a face at the middle of every scale. The last keeps
# a description that is all extremes, as adaptive questions draw out, from fitting no one.
FIT = 1.5
MIDDLE = 3.0
# Closer to the suspect than this, even a witness with a good memory could not tell them apart.
TWIN = 0.5
# On a salient feature, a filler may be this many points from the suspect. Two coders often differ
# by one.
GLANCE = 1.0
# A feature that is not coded counts as this far off, so that a blank never looks like a match.
UNKNOWN_GAP = 1.5
MOCK_WITNESSES = 4000
# Points by which one mock witness's reading of a face differs from its coding.
PERCEPTION = 1.0


def distance(reference: Faces, faces: Faces) -> Faces:
    """Root mean square gap over the features that `reference` (F,) has, for `faces` (N, F)."""
    known = ~np.isnan(reference)
    gaps = np.nan_to_num(faces[:, known] - reference[known], nan=UNKNOWN_GAP)
    return np.sqrt((gaps**2).mean(axis=1))


def glaring(suspect: Faces, faces: Faces, salient: Mask) -> Mask:
    """Where each of `faces` (N, F) cannot be said to match the suspect at a glance, (N, F).

    Each salient feature is judged alone, since a mean over many hides one plain difference. One
    that the suspect has and a face lacks is no match.
    """
    return salient & ~np.isnan(suspect) & ~(np.abs(faces - suspect) <= GLANCE)


def best_fillers(description: Faces, suspect: Faces, candidates: Faces, salient: Mask) -> list[int]:
    """Rows that fit the description and match the suspect at a glance, twins apart, best first.

    cost = |misfit - the suspect's misfit| + distance to the suspect + the same on `salient` (F,),
    so the best fit the description as well as the suspect does, no better and no worse.
    """
    misfit = distance(description, candidates)
    limit = max(FIT, distance(description, np.full((1, len(description)), MIDDLE))[0])
    allowed, cost = misfit <= limit, misfit
    rated = ~np.isnan(suspect)
    shared = np.where(rated, description, np.nan)
    if not np.isnan(shared).all():
        own = distance(shared, suspect[None])[0]
        allowed = misfit <= max(limit, own)
        cost = np.abs(misfit - own) + distance(suspect, candidates)
    if (rated & salient).any():
        allowed &= ~glaring(suspect, candidates, salient).any(axis=1)
        cost = cost + distance(np.where(salient, suspect, np.nan), candidates)
    # Matching the suspect on what is described or salient is the aim, and makes no one a twin.
    if (rated & np.isnan(description) & ~salient).any():
        allowed &= distance(suspect, candidates) >= TWIN
    # No one can be said to fit a description on which they are mostly not coded.
    allowed &= np.isnan(candidates[:, ~np.isnan(description)]).mean(axis=1) <= 0.5
    return [int(row) for row in np.argsort(cost, kind="stable") if allowed[row]]


def stands_out(suspect: Faces, fillers: Faces) -> list[int]:
    """Features on which fewer than two fillers are within a point of the suspect."""
    near = (np.abs(fillers - suspect) <= 1).sum(axis=0)
    return np.flatnonzero(~np.isnan(suspect) & (near < 2)).tolist()


def mock_witness_shares(description: Faces, members: Faces) -> Faces:
    """How often each of `members` (N, F) is picked by people who know only the description.

    Each mock witness reads every face with independent normal error and picks the nearest.
    """
    gaps = np.nan_to_num(members - description, nan=UNKNOWN_GAP)
    error = np.random.default_rng(0).normal(0, PERCEPTION, (MOCK_WITNESSES, *gaps.shape))
    picks = ((gaps + error) ** 2).sum(axis=2).argmin(axis=1)
    return np.bincount(picks, minlength=len(members)) / MOCK_WITNESSES


def effective_size(shares: Faces) -> float:
    """Tredoux's E, 1 / Σ share²: the number of members who are plausible choices."""
    return float(1 / (shares**2).sum())
