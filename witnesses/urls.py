from django.urls import include, path

from witnesses.views import cases, sessions, witness

witness_pages = [
    path("", witness.step, name="witness-step"),
    path("questions/", witness.review, name="witness-review"),
    path("questions/<int:number>/", witness.step, name="witness-question"),
    path("closer/", witness.look_closer, name="witness-closer"),
    path("images/<uuid:id>/", witness.image, name="witness-image"),
    *(path(f"{a}/", witness.do, {"action": a}, name=f"witness-{a}") for a in witness.ACTIONS),
]

urlpatterns = [
    path("cases/", cases.case_list, name="cases"),
    path("cases/new/", cases.log_case, name="log-case"),
    path("cases/<uuid:id>/", cases.case_page, name="case"),
    path("cases/<uuid:id>/correct/", cases.correct_case, name="correct-case"),
    path("cases/<uuid:id>/witnesses/new/", cases.add_witness, name="add-witness"),
    path("witnesses/<uuid:id>/start/", sessions.start, name="start-session"),
    path("drills/new/", sessions.start_drill, name="start-drill"),
    path("sessions/<uuid:id>/", sessions.session_page, name="session"),
    path("sessions/<uuid:id>/filters/", sessions.filters, name="filters"),
    path("sessions/<uuid:id>/hand-over/", sessions.hand_over, name="hand-over"),
    path("sessions/<uuid:id>/code/", sessions.issue_code, name="issue-code"),
    path("sessions/<uuid:id>/abandon/", sessions.abandon, name="abandon"),
    path("sessions/<uuid:id>/adjudicate/", sessions.adjudicate, name="adjudicate"),
    path("showings/<uuid:id>/why/", sessions.why_ranked, name="why-ranked"),
    path("witness/", witness.enter, name="witness"),
    path("witness/<uuid:session>/", include(witness_pages)),
]
