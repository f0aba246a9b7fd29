"""A case with one witness who has described the culprit, in a gallery with enough fillers."""

from io import BytesIO
from zipfile import ZipFile

from pypdf import PdfReader

from tests.support.drivers import look
from witnesses.models import Case, Lineup
from witnesses.operations.packs import export_pack

DESCRIBED = look(4, 2, 4)
FITTING = [
    (4, 2, 4, 1, 5, 1),
    (4, 2, 3, 5, 1, 1),
    (5, 2, 4, 1, 1, 5),
    (4, 1, 4, 5, 5, 1),
    (3, 2, 4, 1, 3, 5),
    (4, 3, 4, 5, 1, 5),
    (4, 2, 5, 2, 5, 5),
]
UNLIKE = (1, 5, 1, 3, 3, 3)


class CaseScenario:
    def __init__(self, dept):
        self.dept = dept
        self.culprit = dept.book(look(4, 2, 4, 3, 3, 3), surname="Culprit", sex="M")
        others = [look(*values) for values in (*FITTING, UNLIKE)]
        *self.fitting, self.unlike = dept.book_all(others, sex="M")
        self.id = dept.log_case()
        self.witness = self.described_by("Wren Testwitness")

    @property
    def act(self):
        return self.dept.act("investigator")

    @property
    def case(self):
        return Case.objects.get(id=self.id)

    def described_by(self, name, answers=DESCRIBED):
        witness = self.dept.add_witness(self.id, name)
        self.dept.start_session(witness, kind="description").view(answers)
        return witness

    def viewing(self, witness=None, **options):
        return self.dept.start_session(witness or self.witness, **options).view(DESCRIBED)

    def lineup(self, suspect=None):
        suspect = suspect or self.dept.suspect(self.id, self.culprit)
        return Lineup.objects.get(id=self.dept.lineup(self.witness, suspect))

    def pack(self, role="investigator", **options):
        return export_pack(self.dept.act(role), case=self.id, **options)


def place_of(viewer, photo):
    return next(showing.place for showing in viewer.on_page if showing.photo == photo.id)


def text_of(pdf):
    return " ".join(" ".join(p.extract_text() for p in PdfReader(BytesIO(pdf)).pages).split())


def files_of(pack):
    with ZipFile(BytesIO(pack.archive)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
