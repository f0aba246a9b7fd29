"""Keeps the Spanish catalogue in step with the source: `python -m tests.support.translations`.

It adds new strings to the .po file, drops unused ones and compiles the .mo file, which is
committed because a user's machine may have no gettext.
"""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation import templatize

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE

APP = Path(__file__).parents[2] / "witnesses"
PO = APP / "locale/es/LC_MESSAGES/django.po"
MO = PO.with_suffix(".mo")


def wanted() -> Iterator[tuple[str | tuple[str, str], str | None]]:
    """Every string that a witness can meet, with its context."""
    for path in sorted([*APP.rglob("*.py"), *APP.glob("templates/witness/*.html")]):
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".html":
            text = "\n".join(line.strip() for line in templatize(text).splitlines())
        keywords = DEFAULT_KEYWORDS | {"gettext_noop": None}
        for _, message, _, context in extract("python", BytesIO(text.encode()), keywords):
            yield message, context
    for scale in DEFAULT_CATALOGUE:
        for text in (scale.label, scale.question, scale.low, scale.high, *scale.points):
            yield text, scale.key
        yield scale.group, "group"


def catalogue() -> Catalog:
    with PO.open("rb") as file:
        return read_po(file)


def compiled(messages: Catalog) -> bytes:
    file = BytesIO()
    write_mo(file, messages)
    return file.getvalue()


if __name__ == "__main__":
    messages, template = catalogue(), Catalog()
    for message, context in wanted():
        template.add(message, context=context)
    messages.update(template, no_fuzzy_matching=True, update_creation_date=False)
    with PO.open("wb") as file:
        write_po(file, messages, width=100, ignore_obsolete=True)
    MO.write_bytes(compiled(catalogue()))
