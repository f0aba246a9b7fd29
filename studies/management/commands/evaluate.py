import csv
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analytics.core.studies.folder import read_study
from analytics.core.studies.study import Study
from ledger.refusals import Invalid, Refusal
from mugshots.core.spreadsheets import guarded
from photo_model import encoder
from studies.core.evaluation import Pictures, evaluate
from studies.core.interviews import Length
from studies.operations import measure_photos
from web.commands import MugbookCommand, whole_number


def _length(text: str) -> Length:
    return "auto" if text == "auto" else whole_number(1)(text)


def _needs_photo_model(study: Study) -> bool:
    """Its phrases could say how someone looks whom no one has coded."""
    uncoded = study.pictured.keys() - set(study.codings.photo.tolist())
    return bool(uncoded) and any(each.read_from_photos for each in study.scales)


def _write(path: Path, lineups: Sequence[tuple[str, str, Sequence[str]]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = ((search, suspect, each) for search, suspect, fillers in lineups for each in fillers)
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows(map(guarded, row) for row in [("search", "suspect", "filler"), *rows])


class Command(MugbookCommand):
    help = "Score the rankers on a study folder's test searches. Needs no server."
    refusals = (ValueError, Refusal)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument(
            "--train",
            type=whole_number(0),
            metavar="N",
            help="use only the first N training searches",
        )
        parser.add_argument(
            "--select",
            type=whole_number(1),
            metavar="K",
            help="compare ways of selecting K features",
        )
        parser.add_argument(
            "--questions",
            type=_length,
            metavar="K|auto",
            help="score an interview of K questions, or one that stops where a live one offers to",
        )
        parser.add_argument(
            "--photos",
            action="store_true",
            help="also rank with codings predicted from photos/",
        )
        parser.add_argument(
            "--lineups",
            type=Path,
            metavar="OUT.csv",
            help="write the fillers first suggested for each test search's target; "
            "implies --photos if the study has phrases and an uncoded picture",
        )

    def handle(self, *, folder: Path, lineups: Path | None, **options: Any) -> None:
        wanted = {name: options[name] for name in ("train", "select", "questions")}
        study = read_study(folder)
        # Refused before the work, not after it.
        if lineups and (lineups.is_dir() or not os.access(lineups.parent, os.W_OK)):
            raise Invalid(f"{lineups} cannot be written. Name a file in a folder that exists.")
        measures = measure_photos(study) if lineups else None
        sighted = options["photos"] or (lineups and _needs_photo_model(study))
        pictures = self._embed(study) if sighted else None
        result = evaluate(study, **wanted, pictures=pictures, measures=measures)
        scores = result["rankers"] | {
            f"{options['select']} by {method}": score
            for method, score in (result.get("selection") or {}).items()
        }
        interview, asked = result.get("interview"), options["questions"]
        scores["interview" if asked == "auto" else f"{asked} questions"] = interview
        lines = [
            f"{result['photos']:,} photos, {len(study.test):,} test searches",
            f"{'':24}{'mean rank':>10}{'median':>9}{'top 10':>9}",
            *(
                f"{name:24}{s['mean_rank']:10.2f}{s['median_rank']:9.2f}{s['top10']:9.1%}"
                for name, s in scores.items()
                if s
            ),
        ]
        if interview and asked == "auto":
            lines.append(
                f"The interview took a median of {interview['median_questions']:g} questions, "
                f"and at most {interview['most_questions']}."
            )
        if result["unscored"]:
            who = "only learned_with_photos scores them" if pictures else "they are not scored"
            lines.append(f"{result['unscored']:,} of them have an uncoded target: {who}.")
        if lineups:
            _write(lineups, built := result["lineups"])
            result["lineups"] = {"searches": len(study.test), "built": len(built)}
            lines.append(f"{len(built):,} of them get a lineup with no override: see {lineups}.")
        self.report(result, "\n".join(lines))

    def _embed(self, study: Study) -> Pictures:
        pictured = study.pictured
        # Refused before the model is downloaded.
        if not pictured:
            raise Invalid("The photo model needs pictures, and this study has none in photos/.")
        if not (len(study.codings.photo) or any(each.read_from_photos for each in study.scales)):
            raise Invalid("The photo model needs a phrases.csv or some codings to go by.")
        model, embeddings = encoder.configured(), {}
        for done, (row, file) in enumerate(pictured.items(), 1):
            try:
                embeddings[row] = model.embed(file)
            except encoder.UNREADABLE as error:
                raise Invalid(f"photos/{file.name} is not a whole image. Replace it.") from error
            if self.stderr.isatty():
                ending = "\n" if done == len(pictured) else "\r"
                self.stderr.write(f"{done:,} photos embedded", str, ending)
        faces = {row: vector for row, vector in embeddings.items() if model.shows_face(vector)}
        if not faces:
            raise Invalid("No picture in photos/ shows a face.")
        return Pictures(faces, model.embed_texts)
