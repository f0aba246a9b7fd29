"""The photo model on one thread, against the same model in Transformers at float32.

    python -m benchmarks.embedding [PHOTOS_DIR] [--count N] [--transformers PYTHON] [--json]

PYTHON is an interpreter that has torch, transformers and pillow; by default, this one. The two
take turns over the same files, each decoding them itself. Times are the processor's.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import django
import numpy as np
from numpy.typing import NDArray

from analytics.core.simulator import simulate
from demo.portraits import draw_portrait
from photo_model import model_files
from photo_model.encoder import Encoder

REFERENCE = Path(__file__).with_name("embedding_reference.py")
ENDS = [
    ("a young person", "an old person"),
    ("a woman", "a man"),
    ("a very thin person", "a very heavy person"),
    ("a person with a shaved head", "a person with long hair"),
    ("a person with pale light skin", "a person with dark brown skin"),
    ("a person with blond hair", "a person with black hair"),
]


def drawn(folder: Path, count: int) -> list[Path]:
    people = simulate(photos=max(count, 50), seed=0, train=0, test=1)
    keys = [scale.key for scale in people.study.scales]
    for row in range(count):
        face = dict(zip(keys, people.faces[row].tolist(), strict=True))
        draw_portrait(face, female=bool(people.female[row]), seed=row).save(folder / f"{row}.jpg")
    return sorted(folder.glob("*.jpg"))


def unit(vectors: list) -> NDArray[np.float64]:
    array = np.array(vectors, dtype=np.float64)
    return array / np.linalg.norm(array, axis=1, keepdims=True)


def compare(files: list[Path], python: str) -> dict[str, float]:
    folder = model_files.find(model_files.DEFAULT_MODEL)
    encoder, pipe = Encoder(str(folder), threads=1), subprocess.PIPE
    texts = [f"a portrait of {end}." for ends in ENDS for end in ends]
    with subprocess.Popen([python, REFERENCE, folder], stdin=pipe, stdout=pipe, text=True) as other:

        def ask(**request: str) -> dict:
            assert other.stdin and other.stdout
            print(json.dumps(request), file=other.stdin, flush=True)
            return json.loads(other.stdout.readline())

        theirs, ours, seconds = [], [], []
        for file in files:
            theirs.append(ask(photo=str(file)))
            started = time.process_time()
            ours.append(encoder.embed(file))
            seconds.append(time.process_time() - started)
        their_texts = unit([ask(text=text)["vector"] for text in texts])
    their_photos = unit([each["vector"] for each in theirs])
    our_photos = unit([each[: their_photos.shape[1]] for each in ours])
    our_texts = unit(list(encoder.embed_texts(texts)))
    scores = zip(
        (our_texts[1::2] - our_texts[::2]) @ our_photos.T,
        (their_texts[1::2] - their_texts[::2]) @ their_photos.T,
        strict=True,
    )
    reference = median(each["seconds"] for each in theirs)
    return {
        "mugbook_ms": 1000 * median(seconds),
        "transformers_ms": 1000 * reference,
        "times_as_fast": reference / median(seconds),
        "least_photo_cosine": (our_photos * their_photos).sum(axis=1).min(),
        "least_text_cosine": (our_texts * their_texts).sum(axis=1).min(),
        "least_score_correlation": min(np.corrcoef(*pair)[0, 1] for pair in scores),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", nargs="?", type=Path, help="JPEGs; by default, drawn portraits")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--transformers", default=sys.executable, metavar="PYTHON")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    with TemporaryDirectory() as scratch:
        given = options.photos and sorted(options.photos.glob("*.jpg"))[: options.count]
        figures = compare(given or drawn(Path(scratch), options.count), options.transformers)
    figures = {name: round(float(value), 3) for name, value in figures.items()}
    lines = (f"{name:28}{value:12.3f}" for name, value in figures.items())
    print(json.dumps(figures) if options.json else "\n".join(lines))


if __name__ == "__main__":
    main()
