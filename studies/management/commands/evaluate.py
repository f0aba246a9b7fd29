from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analytics.core.studies.folder import read_study
from analytics.core.studies.study import Study
from ledger.refusals import Invalid, Refusal
from photo_model import encoder
from photo_model.core.regression import Embeddings, training_rows
from studies.core.evaluation import evaluate
from web.commands import MugbookCommand, whole_number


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
            type=whole_number(1),
            metavar="K",
            help="score an interview of K questions",
        )
        parser.add_argument(
            "--photos",
            action="store_true",
            help="also rank with codings predicted from photos/ (needs the `photos` extra)",
        )

    def handle(self, *, folder: Path, **options: Any) -> None:
        wanted = {name: options[name] for name in ("train", "select", "questions")}
        study = read_study(folder)
        embeddings = self._embed(study) if options["photos"] else None
        result = evaluate(study, **wanted, embeddings=embeddings)
        scores = result["rankers"] | {
            f"{options['select']} by {method}": score
            for method, score in result.get("selection", {}).items()
        }
        if "interview" in result:
            scores[f"{options['questions']} questions"] = result["interview"]
        lines = [
            f"{result['photos']:,} photos, {result['searches']:,} test searches",
            f"{'':24}{'mean rank':>10}{'median':>9}{'top 10':>9}",
            *(
                f"{name:24}{s['mean_rank']:10.2f}{s['median_rank']:9.2f}{s['top10']:9.1%}"
                for name, s in scores.items()
            ),
        ]
        if result["unscored"]:
            who = "only learned_with_photos scores them" if embeddings else "they are not scored"
            lines.append(f"{result['unscored']:,} more searches have an uncoded target: {who}.")
        self.report(result, "\n".join(lines))

    def _embed(self, study: Study) -> Embeddings:
        files = study.photo_files
        pictured = {row: files[name] for row, name in enumerate(study.photo_names) if name in files}
        # Refuses a study with too few photos before the model is downloaded.
        training_rows(study.evidence(), pictured)
        model, embeddings = encoder.configured(), {}
        for row, file in pictured.items():
            try:
                embeddings[row] = model.embed(file)
            except encoder.UNREADABLE as error:
                raise Invalid(f"photos/{file.name} is not a whole image. Replace it.") from error
            if self.stderr.isatty():
                ending = "\n" if len(embeddings) == len(pictured) else "\r"
                self.stderr.write(f"{len(embeddings):,} photos embedded", str, ending)
        return embeddings
