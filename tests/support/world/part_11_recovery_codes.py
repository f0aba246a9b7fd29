from accounts import second_factor
from accounts.operations import sign_ins
from tests.support.sign_in import enrol


def build(dept):
    act = dept.act("coder", "forgetful")
    enrol(act.user)
    sign_ins.renew_recovery_codes(act, codes=second_factor.new_recovery_codes())
