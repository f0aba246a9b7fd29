from accounts import operations as accounts
from accounts.events import UserDetails
from tests.support.station import PASSWORD
from tests.support.world import MARKER


def build(station):
    station.set_policy(name=f"{MARKER} Police", time_zone="America/Halifax")
    accounts.log_access(station.act("supervisor"), what="exported", subject=station.department.id)
    user = station.user("coder", "leaver")
    accounts.set_password(station.system, user=user.id, password=PASSWORD + "!")
    details = UserDetails(
        username=user.username, roles=["coder"], full_name=MARKER, is_active=False
    )
    accounts.change_user(station.system, user=user.id, details=details)
