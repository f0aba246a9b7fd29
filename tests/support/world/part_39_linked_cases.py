from tests.support.world import MARKER
from witnesses.operations import links


def build(dept):
    act, first, second = dept.act("investigator"), dept.log_case(), dept.log_case()
    here, there = (dept.add_witness(case, f"Twice {MARKER}") for case in (first, second))
    links.link_cases(act, case=first, other=second)
    links.carry_witness(act, witness=dept.add_witness(first, MARKER), case=second)
    links.carry_witness(act, witness=here, case=second, same_as=there)
    links.unlink_cases(act, case=second, other=first)
