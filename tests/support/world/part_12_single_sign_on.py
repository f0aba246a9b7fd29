from django.test import override_settings
from django.utils import timezone

from accounts.operations import sign_ins, sign_on
from accounts.sign_on.claims import Identity


@override_settings(OIDC={"server_metadata_url": "https://sign-on.invalid"})
def build(dept):
    user = dept.user("coder", "signed-on")
    sign_on.decide_on_provider_factor(dept.system, accepted=True)
    identity = Identity(
        subject=str(user.id),
        name=user.username,
        second_factor=True,
        authenticated_at=None,
        proof="its password",
    )
    for _ in range(2):
        if link := user.sign_on_links.first():
            sign_on.undo_link(dept.system, link=link.id)
        sign_ins.admit(user, first="single sign-on", code="", at=timezone.now(), identity=identity)
