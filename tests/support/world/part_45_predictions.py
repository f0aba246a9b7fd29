from mugshots.predictions.events import FeatureAgreement
from photo_model import operations
from retrieval.queries import searchable
from tests.support.pixels import Pixels
from tests.support.world import MARKER


def build(dept):
    photos = list(searchable(dept.department).values_list("id", flat=True)[:3])
    agreement = {"nose": FeatureAgreement(photos=3, correlation=0.5, error=1, earned=1)}
    operations.publish_predictor(
        dept.system,
        encoder=Pixels(name=MARKER),
        held_out=dict.fromkeys(photos, b""),
        coded=len(photos),
        agreement=agreement,
        groups=[],
        weights=b"",
    )
    for codes in (b"\x20\x00\x90", b"\x30\x00\x70"):
        operations.record_predictions(
            dept.system, predictor="photos-1", codes=dict.fromkeys(photos, codes)
        )
