"""Text that a person typed, and that may therefore name someone."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

from ledger.registry import TYPES, Value

V = TypeVar("V", bound=Value)
_TYPED = "typed by a person"

# Give this type to each such field of an event. Expungement and redaction find text by it.
TypedText = Annotated[str, _TYPED]


def typed_texts(value: Value) -> Iterator[tuple[str, str]]:
    """Each that is not empty, after its dotted path."""
    if typed := _typed_paths(type(value)):
        every = texts_in(value.model_dump(mode="json"))
        yield from ((path, text) for path, text in every if text and typed.fullmatch(path))


def retyped(value: V, instead: Mapping[str, str]) -> V:
    """A copy in which each typed text that is a key of `instead` is replaced."""
    paths = {path for path, text in typed_texts(value) if text in instead}
    if not paths:
        return value
    payload = value.model_dump(mode="json")
    return value.model_validate(
        with_texts(payload, lambda path, text: instead[text] if path in paths else text)
    )


def types_with_typed_text() -> set[str]:
    return {name for (name, _), kind in TYPES.items() if _typed_paths(kind)}


def texts_in(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Every string in a JSON value, after its dotted path."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from texts_in(part, _below(path, key))


def with_texts(value: Any, change: Callable[[str, str], str], path: str = "") -> Any:
    """A copy of a JSON value, with `change(path, text)` in place of each string."""
    if isinstance(value, dict):
        return {key: with_texts(part, change, _below(path, key)) for key, part in value.items()}
    if isinstance(value, list):
        return [with_texts(part, change, _below(path, n)) for n, part in enumerate(value)]
    return change(path, value) if isinstance(value, str) else value


def text_fields(annotation: Any, path: str = "") -> Iterator[tuple[str, bool]]:
    """Where a type holds strings, and whether each is typed. In a path, * is any index or key."""
    if annotation in (str, TypedText):
        yield path, annotation == TypedText
    elif isinstance(annotation, type) and issubclass(annotation, Value):
        hints = get_type_hints(annotation, include_extras=True)
        for name in annotation.model_fields:
            yield from text_fields(hints[name], _below(path, name))
    else:
        origin, arguments = get_origin(annotation), get_args(annotation)
        within = _below(path, "*") if origin in (tuple, list, dict) else path
        for argument in arguments[origin is dict :]:
            yield from text_fields(argument, within)


@cache
def _typed_paths(kind: type[Value]) -> re.Pattern[str] | None:
    paths = [re.escape(path).replace(r"\*", "[^.]+") for path, typed in text_fields(kind) if typed]
    return re.compile("|".join(paths)) if paths else None


def _below(path: str, key: object) -> str:
    return f"{path}.{key}" if path else str(key)
