"""One invented arrest in each encoding of ANSI/NIST-ITL."""

from base64 import encodebytes

import nistitl

from tests.support.drivers import picture
from tests.support.importing import transaction

FIELDS = {
    9: "B-77",
    15: "NY12345678",
    18: "DE LA PEÑA,RENÉ LUIS",
    19: "PENA,RENE\x1eRUIZ,LOU",
    22: "19770825",
    24: "M",
    25: "W",
    26: "SC L CHK\x1eTAT NECK",
    27: "601",
    29: "182",
    31: "BLU",
    32: "BRO",
    45: "20200324",
    47: "20200323\x1fTHEFT & FRAUD\x1e20200322\x1fDUI",
}
PIXELS = bytes(range(60))
# Type-10 fields by number, and the image.
PICTURES = [
    ({3: "FACE", 5: "20200324", 20: "F"}, picture(1)),
    ({3: "FACE", 5: "20200324", 20: "D", 25: "-60\x1f0\x1f0"}, picture(2)),
    ({3: "FACE", 5: "20200324", 6: "4", 7: "5", 11: "NONE", 12: "RGB"}, PIXELS),
    ({3: "TATTOO", 5: "20200324", 40: "TAT NECK", 42: "TATTOO\x1fANIMAL\x1fBIRD\x1fA OWL"}, PIXELS),
]
_NAMESPACES = {
    2008: ("2-2008", "niem.gov/niem/ansi-nist/2.0", "niem.gov/niem/niem-core/2.0"),
    2011: ("2011", "niem.gov/niem/biometrics/1.0", "niem.gov/niem/niem-core/2.0"),
    2015: (
        "2011",
        "publication.niem.gov/niem/domains/biometrics/4.0/1/",
        "release.niem.gov/niem/niem-core/4.0/",
    ),
}


def traditional():
    message = nistitl.Message()
    message.parse(transaction("TCN-1", FIELDS, []))
    for index, (fields, content) in enumerate(PICTURES, start=1):
        record = nistitl.AsciiRecord(10)
        record.IDC = index
        for tag, value in fields.items():
            record += nistitl.Field(10, tag, value)
        record += nistitl.BinaryField(10, 999, content)
        message += record
    return message.NIST


def el(path, *inside):
    """Nested elements, from a path such as "a/b"."""
    text = "\n".join(inside)
    for name in reversed(path.split("/")):
        text = f"<{name}>{text}</{name}>"
    return text


def _name(element, surname, given, middle=""):
    parts = {"GivenName": given, "MiddleName": middle, "SurName": surname}
    return el(element, *(el(f"nc:Person{part}", text) for part, text in parts.items() if text))


def _arrest(edition):
    offences = [("2020-03-23", "THEFT &amp; FRAUD"), ("2020-03-22", "DUI")]
    if edition == 2008:
        return el(
            "ebts:RecordActivity",
            el("nc:ActivityDate/nc:Date", "2020-03-24"),
            el("nc:CaseTrackingID", "B-77"),
            *(
                el(
                    "j:Arrest",
                    el("nc:ActivityDate/nc:Date", d),
                    el("nc:ActivityDescriptionText", t),
                )
                for d, t in offences
            ),
        )
    return el(
        "ebts:RecordTransactionActivity",
        el("ebts:ArrestDate/nc:Date", "2020-03-24"),
        el("nc:CaseTrackingID", "B-77"),
        el(
            "ebts:CriminalCycle",
            *(
                el(
                    "ebts:ArrestOffenseData",
                    el("ebts:OffenseDate/nc:Date", d),
                    el("j:ChargeText", t),
                )
                for d, t in offences
            ),
            el("ebts:CourtDispositionData/j:ChargeText", "NOT A CHARGE OF THIS ARREST"),
        ),
    )


def _subject():
    return el(
        "ebts:RecordSubject",
        _name("ebts:PersonAlternateName", "PENA", "RENE"),
        _name("ebts:PersonAlternateName", "RUIZ", "LOU"),
        el("nc:PersonBirthDate/nc:Date", "1977-08-25"),
        el("nc:PersonEyeColorCode", "BLU"),
        el("ebts:PersonHairColorCode", "BRO"),
        el(
            "nc:PersonHeightMeasure",
            el("nc:MeasurePointValue", "601"),
            el("nc:MeasureUnitText", "FeetInches"),
        ),
        _name("ebts:PersonName", "DE LA PEÑA", "RENÉ", "LUIS"),
        el(
            "ebts:PersonPhysicalFeature",
            *(el("nc:PhysicalFeatureCategoryCode", code) for code in ("SC L CHK", "TAT NECK")),
        ),
        el("nc:PersonRaceCode", "W"),
        el("ebts:PersonSexCode", "M"),
        el("nc:PersonStateIdentification/nc:IdentificationID", "NY12345678"),
        el("nc:PersonWeightMeasure/nc:MeasurePointValue", "182"),
    )


def _pictures(edition):
    late = edition == 2015
    size = "biom:" if late else "biom:Image"
    angles = (el(f"biom:Pose{a}AngleMeasure", n) for a, n in (("Pitch", "0"), ("Yaw", "-60")))
    details = {"Category": "TATTOO", "Class": "ANIMAL", "SubClass": "BIRD"}
    own = [
        [el("biom:FaceImageSubjectPoseCode", "F")],
        [el("biom:FaceImage3DPoseAngle", *angles), el("biom:FaceImageSubjectPoseCode", "D")],
        [
            el("biom:ImageColorSpaceCode", "RGB"),
            el("biom:ImageCompressionAlgorithmCode", "0")
            if late
            else el("biom:ImageCompressionAlgorithmText", "NONE"),
            el(f"{size}HorizontalLineLengthPixelQuantity", "4"),
            el(f"{size}VerticalLineLengthPixelQuantity", "5"),
        ],
        [
            el(
                "biom:PhysicalFeatureDescriptionDetail",
                el("biom:PhysicalFeatureDescriptionText", "A OWL"),
                *(el(f"biom:PhysicalFeature{name}Code", code) for name, code in details.items()),
            ),
            el("biom:PhysicalFeatureNCICCode", "TAT NECK"),
        ],
    ]
    binary = "nc:Base64BinaryObject" if late else "nc:BinaryBase64Object"
    for (fields, content), rest in zip(PICTURES, own, strict=True):
        image = "biom:FaceImage" if fields[3] == "FACE" else "biom:PhysicalFeatureImage"
        yield el(
            f"itl:PackageFacialAndSMTImageRecord/{image}",
            el(binary, encodebytes(content).decode()),
            el("biom:ImageCaptureDetail/biom:CaptureDate/nc:Date", "2020-03-24"),
            el("biom:ImageCategoryCode", fields[3]),
            *rest,
        )


def xml(edition=2011):
    itl, biom, core = _NAMESPACES[edition]
    control = (
        "itl:Transaction/itl:TransactionControlNumberID"
        if edition == 2015
        else "biom:Transaction/biom:TransactionControlIdentification/nc:IdentificationID"
    )
    fields = "itl:UserDefinedDescriptiveDetail/ebts:DomainDefinedDescriptiveFields"
    records = [
        el(f"itl:PackageInformationRecord/{control}", "TCN-1"),
        el(f"itl:PackageDescriptiveTextRecord/{fields}", _arrest(edition), _subject()),
        *_pictures(edition),
    ]
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<itl:NISTBiometricInformationExchangePackage'
        f' xmlns:itl="http://biometrics.nist.gov/standard/{itl}" xmlns:biom="http://{biom}"'
        f' xmlns:nc="http://{core}" xmlns:ebts="http://cjis.fbi.gov/fbi_ebts/10.0"'
        ' xmlns:j="http://niem.gov/niem/domains/jxdm/4.1">\n'
        + "\n".join(records)
        + "\n</itl:NISTBiometricInformationExchangePackage>\n"
    )
