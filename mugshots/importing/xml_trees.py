"""Untrusted XML as a tree of bounded size, with elements named without their namespaces."""

import codecs
from collections.abc import Iterable
from contextlib import suppress
from unicodedata import normalize
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ledger.refusals import Invalid

MAX_ELEMENTS = 200_000
MAX_DEPTH = 50


class _Builder:
    def __init__(self) -> None:
        self.tree, self.elements, self.depth = TreeBuilder(), 0, 0

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.elements, self.depth = self.elements + 1, self.depth + 1
        if self.elements > MAX_ELEMENTS or self.depth > MAX_DEPTH:
            raise Invalid(
                f"XML may have at most {MAX_ELEMENTS:,} elements, nested {MAX_DEPTH} deep."
            )
        self.tree.start(name.rpartition(":")[2], {})

    def end(self, name: str) -> None:
        self.depth -= 1
        self.tree.end(name.rpartition(":")[2])


def parse(content: bytes) -> Element:
    builder, parser = _Builder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.tree.data
    parser.StartDoctypeDeclHandler = _refuse_doctype
    try:
        parser.Parse(_decoded(content), True)
    except expat.ExpatError as error:
        raise Invalid(f"The XML is damaged or cut short: {error}.") from error
    except (ValueError, LookupError) as error:
        raise Invalid("The XML's encoding is not read. Send it as UTF-8.") from error
    return builder.tree.close()


def _refuse_doctype(*_: object) -> None:
    """Entities, and references to other files, can be declared nowhere else."""
    raise Invalid("The XML has a DOCTYPE, which is not allowed. Send it without one.")


def _decoded(content: bytes) -> str | bytes:
    """Unicode is read as what it is, since programs often save it under another declaration."""
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    with suppress(UnicodeError):
        return content.decode("utf-16" if wide else "utf-8-sig").strip("\x1a \t\r\n")
    return content


def text_of(element: Element) -> str:
    return normalize("NFC", " ".join((element.text or "").split()))


def named(element: Element, *names: str) -> Iterable[Element]:
    """At any depth, itself included, in the document's order."""
    return (each for each in element.iter() if each.tag in names)


def values(element: Element, *names: str) -> list[str]:
    """The first text inside each element with one of these names."""
    firsts = (next(filter(None, map(text_of, each.iter())), "") for each in named(element, *names))
    return list(filter(None, firsts))


def value(element: Element, *names: str) -> str:
    return next(iter(values(element, *names)), "")
