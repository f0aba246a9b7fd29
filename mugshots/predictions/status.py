"""Where a department's photo model stands, as its worker last reported."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.urls import reverse

from accounts.models import Department
from mugshots.predictions.models import PhotoWork

_SILENT = timedelta(minutes=15)
_MEANWHILE = "Searches go on meanwhile."


@dataclass(frozen=True)
class PhotoModelStatus:
    stage: Literal["off", "starting", "downloading", "reading", "ready", "problem"]
    words: str
    # Bytes while downloading, and otherwise photos.
    done: int = 0
    total: int = 0
    faceless: int = 0
    unreadable: int = 0

    @property
    def faceless_url(self) -> str:
        return f"{reverse('admin:mugshots_photo_changelist')}?unread=faceless"


def photo_model_status(department: Department, *, at: datetime) -> PhotoModelStatus:
    if not department.photo_model:
        return PhotoModelStatus("off", "The photo model is switched off.")
    work = PhotoWork.objects.filter(department=department).first()
    if work is None or work.heard_at is None:
        words = "The photo worker should start within a minute. If not, see that it is running."
        return PhotoModelStatus("starting", words)
    if at - work.heard_at > _SILENT:
        words = (
            f"The photo worker last reported at {work.heard_at:%Y-%m-%d %H:%M} UTC. It may have "
            f"stopped, or the database's disk may be full. {_MEANWHILE}"
        )
        return PhotoModelStatus("problem", words)
    if work.problem:
        return PhotoModelStatus("problem", f"{work.problem} {_MEANWHILE}")
    if "download" in work.progress:
        done, total = work.progress["download"]
        words = f"Downloading the photo model: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB."
        return PhotoModelStatus("downloading", words, done, total)
    return _reading(work)


def _reading(work: PhotoWork) -> PhotoModelStatus:
    total, embedded, faceless, unreadable = (
        work.progress.get(name, 0) for name in ("photos", "embedded", "faceless", "unreadable")
    )
    done = min(embedded + faceless + unreadable, total)
    sentences = [f"The photo model has read {done:,} of {total:,} photos."]
    if done < total:
        sentences.append("It takes the newest first, and searches use them as it goes.")
    if faceless:
        sentences.append(f"It found no face in {faceless:,} of them, and so made no prediction.")
    if unreadable:
        sentences.append(f"The file is missing or damaged for {unreadable:,}.")
    stage: Literal["ready", "reading"] = "ready" if work.finished else "reading"
    return PhotoModelStatus(stage, " ".join(sentences), done, total, faceless, unreadable)
