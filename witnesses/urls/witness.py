from django.urls import include, path

from witnesses.terms import Opening
from witnesses.views import witness, witness_opening

witness_pages = [
    path("", witness.step, name="witness-step"),
    path("questions/", witness.review, name="witness-review"),
    path("questions/<int:number>/", witness.step, name="witness-question"),
    path("confirm/", witness_opening.screen, {"which": Opening.CONFIRM}, name="witness-confirm"),
    path(
        "stood-out/", witness_opening.screen, {"which": Opening.STOOD_OUT}, name="witness-stood_out"
    ),
    path("closer/", witness.look_closer, name="witness-closer"),
    path("images/<uuid:id>/", witness.image, name="witness-image"),
    *(path(f"{a}/", witness.do, {"action": a}, name=f"witness-{a}") for a in witness.ACTIONS),
]

urlpatterns = [
    path("witness/", witness.enter, name="witness"),
    path("witness/<uuid:session>/", include(witness_pages)),
]
