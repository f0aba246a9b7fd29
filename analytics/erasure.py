"""Brings the photo model's embeddings within an expungement."""

from mugshots.erasure import ERASERS
from mugshots.predictions.erasure import EMBEDDINGS

ERASERS.append(EMBEDDINGS)
