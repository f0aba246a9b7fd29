from django.utils import timezone

from accounts import operations as accounts
from accounts.events import Reopened, Restored, UserDetails
from accounts.operations import sign_ins, tokens
from tests.support.drivers import PASSWORD
from tests.support.sign_in import enrol
from tests.support.world import MARKER


def build(dept):
    dept.set_policy(name=f"{MARKER} Police", time_zone="America/Halifax")
    accounts.log_access(dept.act("supervisor"), what="exported", subject=dept.department.id)
    user = dept.user("coder", "leaver")
    accounts.set_password(dept.system, user=user.id, password=PASSWORD + "!")
    details = UserDetails(
        username=user.username, roles=["coder"], full_name=MARKER, is_active=False
    )
    accounts.change_user(dept.system, user=user.id, details=details)
    _sign_ins(dept)


def _sign_ins(dept):
    user, now = dept.user("coder", "forgetful"), timezone.now()
    enrol(user)
    token, _ = tokens.issue_token(user, at=now)
    tokens.revoke_token(tokens.live_token(token, at=now), at=now)
    for _ in range(5):
        sign_ins.record_failure(user, wrong="password", at=now)
    sign_ins.unlock(dept.system, user=user.id)
    sign_ins.reset_second_factor(dept.system, user=user.id)
    dept.system.append(dept.department.id, Restored(backup_taken_at=now))
    dept.system.append(dept.department.id, Reopened(expunged_again=0, attested_by=None))
    tokens.issue_token(dept.user("everything"), at=now, name=MARKER)
