from mugshots import journal
from orders.operations.journal import repair
from tests.support.world import MARKER
from witnesses.operations.packs import _log_export


def build(dept):
    case = dept.log_case()
    _log_export(dept.system, case, True, "", [f"{MARKER} Bakery"], None)
    with journal.path_of(dept.department.id).open("ab") as file:
        file.write(b"spoilt\n")
    repair(dept.system)
