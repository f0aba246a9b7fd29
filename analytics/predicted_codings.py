"""Predictions as the nightly run reads them.

SQL packs their history, as `retrieval.matrix_rows` packs the matrix: each refit adds a row a photo.
"""

from dataclasses import replace
from uuid import UUID

import numpy as np

from accounts.models import Department
from analytics.core.evidence import Evidence
from analytics.core.history import History, Predictions
from ledger.postgres import query
from mugshots.predictions.events import PhotoPredicted
from mugshots.predictions.queries import codes_of

_CHUNK = 100_000
_EVER_MADE = f"""
SELECT
    string_agg(int8send(key) || int8send(position), '' ORDER BY position),
    string_agg(decode(rpad(codes, 2 * %s, '0'), 'hex'), '' ORDER BY position)
FROM (
    SELECT photo.position AS key, event.position, payload.text::json ->> 'codes' AS codes
    FROM ledger_event event
    JOIN ledger_payload payload ON payload.event_id = event.id
    JOIN mugshots_photo photo ON photo.id = event.stream
    WHERE event.chain = %s AND event.type = '{PhotoPredicted.event_type}'
        AND event.position > %s AND event.position <= %s
    ORDER BY event.position LIMIT {_CHUNK}
) chunk
"""


def with_predictions(department: Department, evidence: Evidence) -> Evidence:
    """Call it inside the snapshot that the evidence was read in."""
    predicted = codes_of(department, evidence.photos.key, width=evidence.features)
    return replace(evidence, predicted=predicted)


def predictions_up_to(
    department: UUID, position: int, history: History, *, width: int
) -> Predictions | None:
    """From the ledger, since a refit replaces the ones that past searches used."""
    places, codes, after = [], bytearray(), 0
    while after < position:
        ((packed_places, packed_codes),) = query(_EVER_MADE, width, department, after, position)
        if packed_places is None:
            break
        places.append(np.frombuffer(packed_places, ">i8").reshape(-1, 2).astype(np.int64))
        codes += packed_codes
        after = int(places[-1][-1, 1])
    if not places:
        return None
    key, made = np.concatenate(places).T
    known = np.isin(key, history.photos.key)
    return Predictions(
        key[known], made[known], np.frombuffer(codes, np.uint8).reshape(-1, width)[known]
    )
