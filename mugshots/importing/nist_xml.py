"""ANSI/NIST-ITL's XML (NIEM) encoding, turned into the values of the traditional one.

Elements go by name alone: the editions of 2008, 2011 and 2015 move them between namespaces.
Type-2 elements are those of the FBI's EBTS.
"""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from xml.etree.ElementTree import Element

from ledger.refusals import Invalid
from mugshots.core.spreadsheets import MAX_COLUMNS
from mugshots.importing import columns, xml_trees
from mugshots.importing.nist_records import Picture, Transaction
from mugshots.importing.xml_trees import named, text_of, value, values

PACKAGE = "NISTBiometricInformationExchangePackage"
_DAY = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ].*)?)?)?(?:Z|[+-]\d\d:\d\d)?")
_UNITS = {
    "": r"f(?:ee)?t\W*(?:and)?\W*in\w*|lbr?s?|pounds?",
    "in": r"inh?|inch\w*",
    "cm": r"cmt?|centimet\w+",
    "m": r"mtr|met(?:er|re)s?",
    "kg": r"kgm?|kilo\w*",
}
_AMOUNTS = ("MeasurePointValue", "MeasureDecimalValue", "MeasureIntegerValue", "MeasureText")
_UNIT_NAMES = ("MeasureUnitText", "LengthUnitCode", "WeightUnitCode", "MassUnitCode")
_DESCRIPTORS = ("CategoryCode", "ClassCode", "SubClassCode", "DescriptionText")
# What these hold takes its name from the element around them.
_PLAIN_VALUES = ("IdentificationID", "Date", "DateTime", *_AMOUNTS)
_NOT_FIELDS = ("RecordCategoryCode", "ImageReferenceIdentification", "ImageReferenceID")
_SOMEONE_ELSE = re.compile("Candidate|Officer|Official|Victim|Witness|Contact")


def recognises(start: bytes) -> bool:
    plain = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return plain.startswith(b"<") and PACKAGE.encode() in plain


def parse(content: bytes) -> Transaction:
    packages = list(named(xml_trees.parse(content), PACKAGE))
    if len(packages) != 1:
        raise Invalid(f"The XML holds {len(packages)} transactions. Send one in each file.")
    (package,) = packages
    found = Transaction(
        value(package, "TransactionControlIdentification", "TransactionControlNumberID"),
        _day(value(package, "TransactionDate")),
        re.sub(r"[-T:]", "", value(package, "TransactionUTCDate")),
        _fields(_records(package, 2, "PackageDescriptiveTextRecord")),
        [*map(_picture, _records(package, 10, "PackageFacialAndSMTImageRecord"))],
    )
    if not (found.control_number or found.fields):
        raise Invalid("The XML transaction is empty: it has no control number and no Type-2 field.")
    if len(found.fields) > MAX_COLUMNS:
        raise Invalid(f"The XML transaction has more than {MAX_COLUMNS:,} Type-2 fields.")
    return found


def _records(package: Element, number: int, name: str) -> list[Element]:
    return [
        record
        for record in package
        if record.tag == name
        or record.findtext("RecordCategoryCode", "").strip().lstrip("0") == str(number)
    ]


def _picture(record: Element) -> Picture:
    field = partial(value, record)
    is_face = any(each.tag.startswith("FaceImage") for each in record.iter())
    compression = field("ImageCompressionAlgorithmText", "ImageCompressionAlgorithmCode")
    angles = ("FaceImagePoseOffsetAngleMeasure", "PoseYawAngleMeasure", "PosePitchAngleMeasure")
    details = (
        ", ".join(filter(None, (value(each, f"PhysicalFeature{part}") for part in _DESCRIPTORS)))
        for each in named(record, "PhysicalFeatureDescriptionDetail")
    )
    binary = next(iter(named(record, "BinaryBase64Object", "Base64BinaryObject")), None)
    encoded = "" if binary is None else (binary.text or "").strip()
    return Picture(
        kind=field("ImageCategoryCode") or ("FACE" if is_face else ""),
        taken_on=_day(field("CaptureDate")),
        width=field("ImageHorizontalLineLengthPixelQuantity", "HorizontalLineLengthPixelQuantity"),
        height=field("ImageVerticalLineLengthPixelQuantity", "VerticalLineLengthPixelQuantity"),
        compression="NONE" if compression == "0" else compression,
        colours=field("ImageColorSpaceCode"),
        pose=field("FaceImageSubjectPoseCode"),
        angles=tuple(map(field, angles)),
        place="; ".join(values(record, "PhysicalFeatureNCICCode")),
        descriptors="; ".join(filter(None, details)),
        content=partial(b64decode, encoded) if encoded else None,
    )


def _day(text: str) -> str:
    found = _DAY.fullmatch(text)
    return "".join(found.groups("00")) if found else text


def _first(element: Element) -> str:
    return value(element, "IdentificationID") or value(element, element.tag)


def _date(element: Element) -> str:
    return _day(_first(element))


def _name(element: Element) -> str:
    surname = " ".join(values(element, "PersonSurName"))
    parts = ("PersonGivenName", "PersonMiddleName", "PersonNameSuffixText")
    given = " ".join(text for part in parts for text in values(element, part))
    if surname and (given or " " in surname):
        return f"{surname},{given}"
    return value(element, "PersonFullName") or surname or given or text_of(element)


def _measure(element: Element) -> str:
    amount, unit = value(element, *_AMOUNTS) or text_of(element), value(element, *_UNIT_NAMES)
    unit = next((ours for ours, said in _UNITS.items() if re.fullmatch(said, unit.lower())), unit)
    return amount and f"{amount} {unit}".strip()


def _age(element: Element) -> str:
    ends = (value(element, f"Range{end}imumValue") for end in ("Min", "Max"))
    return value(element, *_AMOUNTS) or "".join(end.zfill(2) for end in ends if end)


def _marks(element: Element) -> str:
    return "; ".join(values(element, "PhysicalFeatureCategoryCode", "PhysicalFeatureCategoryText"))


def _offence(element: Element) -> str:
    day = _day(value(element, "OffenseDate"))
    return ", ".join(filter(None, [day, *values(element, "ChargeText")]))


def _arrest(element: Element) -> str:
    """The 2008 edition gives an offence as an arrest's own date and description."""
    text = " ".join(map(text_of, element.findall("ActivityDescriptionText")))
    day = "".join(map(_date, element.findall("ActivityDate")))
    return text and ", ".join(filter(None, [day, text]))


Reader = tuple[str, Callable[[Element], str]]
_OF_THE_PERSON: dict[str, Reader] = {
    "PersonFBIIdentification": ("2.014", _first),
    "PersonStateIdentification": ("2.015", _first),
    "PersonStateFingerprintIdentification": ("2.015", _first),
    "PersonSSNIdentification": ("2.016", _first),
    "PersonOtherIdentification": ("2.017", _first),
    "PersonName": ("2.018", _name),
    "PersonAlternateName": ("2.019", _name),
    "PersonBirthPlaceCode": ("2.020", _first),
    "PersonBirthDate": ("2.022", _date),
    "PersonAgeMeasure": ("2.023", _age),
    "PersonPhysicalFeature": ("2.026", _marks),
    "PersonHeightMeasure": ("2.027", _measure),
    "PersonWeightMeasure": ("2.029", _measure),
} | {
    f"Person{name}{form}": (number, _first)
    for name, number in (
        ("Citizenship", "2.021"),
        ("Sex", "2.024"),
        ("Race", "2.025"),
        ("EyeColor", "2.031"),
        ("HairColor", "2.032"),
    )
    for form in ("Code", "Text")
}
# By name, or by the name of the element around it as well.
_OF_THE_ARREST: dict[str, Reader] = {
    "CaseTrackingID": ("2.009", _first),
    "ArrestDate": ("2.045", _date),
    "RecordActivity/ActivityDate": ("2.045", _date),
    "ArrestOffenseData": ("2.047", _offence),
    "RecordActivity/Arrest": ("2.047", _arrest),
}


def _fields(records: list[Element]) -> dict[str, str]:
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for record in records:
        subject = next(iter(named(record, "RecordSubject")), None)
        for header, text in _walk(record, subject):
            if text:
                found[header][text] = None
    return {header: "; ".join(texts) for header, texts in found.items()}


def _walk(parent: Element, subject: Element | None) -> Iterator[tuple[str, str]]:
    is_own = subject is None or parent is subject
    for child in parent:
        path = f"{parent.tag}/{child.tag}"
        reader = _OF_THE_ARREST.get(path) or _OF_THE_ARREST.get(child.tag)
        if reader := reader or (_OF_THE_PERSON.get(child.tag) if is_own else None):
            yield reader[0], reader[1](child)
        elif child.tag in _NOT_FIELDS or _SOMEONE_ELSE.search(child.tag):
            continue
        elif len(child):
            extends_subject = parent is subject and child.tag == "PersonAugmentation"
            yield from _walk(child, child if extends_subject else subject)
        else:
            name = parent.tag if child.tag in _PLAIN_VALUES else child.tag
            # An agency's own elements are recognised as columns are, but not an employer's name.
            _, field = columns.meaning(name) or (0, "")
            is_safe = is_own or field in ("", "booking_number", "booked_on")
            yield (name if is_safe else path)[:100], text_of(child)
