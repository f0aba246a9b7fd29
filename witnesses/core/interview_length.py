"""How many more questions would save a witness more viewing than they cost."""

from collections.abc import Sequence

# The offer to stop never comes later than this, with the opening facts counted.
MOST_QUESTIONS = 30
# A question takes about as long as looking at this many photos.
QUESTION_COST = 2.0
# After this many the witness tires, and each question costs `TIRING` times the one before.
FRESH_QUESTIONS = 17
TIRING = 4.0
# No one looks through more photos than this, so no question can save more.
MOST_PHOTOS = 120


def questions_worth_asking(gains: Sequence[float], photos: float, asked: int) -> int:
    """Of questions with these gains in bits, best first. Each bit halves the photos to look at."""
    for more, bits in enumerate(gains):
        cost = QUESTION_COST * TIRING ** max(asked + more + 1 - FRESH_QUESTIONS, 0)
        if min(photos, MOST_PHOTOS) * (1 - 2**-bits) < cost:
            return more
        photos *= 2**-bits
    return len(gains)
