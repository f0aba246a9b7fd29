"""The type of a field is what puts it under erasure, so no string may go unconsidered."""

from pathlib import Path

from ledger.registry import TYPES, Value
from ledger.typed_text import TypedText, retyped, text_fields, typed_texts

NOT_TYPED = Path(__file__).with_name("plain_strings.txt")


class Note(Value):
    key: str
    said: TypedText | None


class Notes(Value):
    notes: tuple[Note, ...]
    by_key: dict[str, TypedText]


def test_typed_text_is_found_and_replaced_at_any_depth_and_nothing_else_is():
    value = Notes(notes=(Note(key="a", said=None), Note(key="a", said="a")), by_key={"k": "b"})
    assert dict(typed_texts(value)) == {"notes.1.said": "a", "by_key.k": "b"}
    changed = retyped(value, {"a": "x"})
    assert changed.notes[1] == Note(key="a", said="x")


def test_every_string_in_an_event_is_typed_text_or_is_listed_as_never_naming_anyone():
    plain = {
        f"{name} {path}"
        for (name, _), kind in TYPES.items()
        for path, typed in text_fields(kind)
        if not typed
    }
    lines = (line.split() for line in NOT_TYPED.read_text().splitlines() if line[0] != "#")
    listed = {f"{name} {path}" for name, *paths in lines for path in paths}
    assert (sorted(plain - listed), sorted(listed - plain)) == ([], [])
