"""The optional `photos` extra. Everything but embedding a photo works without it."""

from importlib.util import find_spec

from ledger.refusals import Conflict

PACKAGES = ("huggingface_hub", "onnx", "onnxruntime", "safetensors")
HOW_TO_INSTALL = (
    "Predicting codings from photos needs the `photos` extra. "
    "In Mugbook's folder, run ./run add-photos (with pip: pip install '.[photos]')."
)


class Unavailable(Conflict):
    """The extra or an image model is missing. The message says how to get it."""


def installed() -> bool:
    return all(find_spec(package) for package in PACKAGES)
