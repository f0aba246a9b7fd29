from django.contrib.auth.views import LogoutView
from django.urls import path

from staff.views import account, home, recovery_codes, sign_in, single_sign_on

urlpatterns = [
    path("sign-in/", sign_in.password, name="sign-in"),
    path("sign-in/code/", sign_in.code, name="second-factor"),
    path("sign-in/oidc/", single_sign_on.start, name="oidc"),
    path("sign-in/oidc/return/", single_sign_on.finish, name="oidc-return"),
    path("sign-in/oidc/link/", single_sign_on.link, name="oidc-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", account.change_password, name="change-password"),
    path("recovery-codes/", recovery_codes.page, name="recovery-codes"),
    path("recovery-codes/kept/", recovery_codes.kept, name="recovery-codes-kept"),
    path("tokens/", account.token_page, name="tokens"),
    path("tokens/<uuid:id>/revoke/", account.revoke_token, name="revoke-token"),
    path("checklist/photo-model/", home.switch_on_photo_model, name="switch-on-photo-model"),
    path("checklist/dismiss/", home.dismiss_checklist, name="dismiss-checklist"),
    path("catalogue-offer/", home.accept_offer, name="accept-catalogue-offer"),
]
