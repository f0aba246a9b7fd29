from tests.support.world import MARKER
from witnesses.operations.packs import _log_export


def build(dept):
    _log_export(dept.system, dept.log_case(), True, "", [f"{MARKER} Bakery"], None)
