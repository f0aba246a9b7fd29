from collections.abc import Sequence

from ledger.registry import Record, projects, projects_many
from mugshots.models import Photo
from mugshots.predictions.events import PhotoPredicted, PredictorFitted
from mugshots.predictions.models import Prediction, Predictor


@projects(PredictorFitted)
def predictor_fitted(record: Record[PredictorFitted]) -> None:
    Predictor.objects.create(**Predictor.origin(record), **record.event.model_dump())


@projects_many(PhotoPredicted)
def photos_predicted(records: Sequence[Record[PhotoPredicted]]) -> None:
    latest = {record.stream: record for record in records}
    Prediction.objects.bulk_create(
        [
            Prediction(
                photo_id=photo,
                department_id=latest[photo].chain,
                key=key,
                predictor=latest[photo].event.predictor,
                codes=bytes.fromhex(latest[photo].event.codes),
            )
            for photo, key in Photo.with_sealed.filter(id__in=latest).values_list("id", "position")
        ],
        update_conflicts=True,
        unique_fields=["photo"],
        update_fields=["predictor", "codes"],
    )
