from django.urls import path

from witnesses.views import cases, drills, links, packs, redactions

urlpatterns = [
    path("cases/", cases.case_list, name="cases"),
    path("cases/new/", cases.log_case, name="log-case"),
    path("cases/<uuid:id>/", cases.case_page, name="case"),
    path("cases/<uuid:id>/correct/", cases.correct_case, name="correct-case"),
    path("cases/<uuid:id>/witnesses/new/", cases.add_witness, name="add-witness"),
    path("cases/<uuid:id>/witnesses/carry/", links.carry_witness, name="carry-witness"),
    path("cases/<uuid:id>/link/", links.link_case, name="link-case"),
    path("cases/<uuid:id>/unlink/", links.unlink_case, name="unlink-case"),
    path("cases/<uuid:id>/close/", cases.close_case, name="close-case"),
    path("cases/<uuid:id>/reopen/", cases.reopen_case, name="reopen-case"),
    path("cases/<uuid:id>/perpetrators/new/", cases.add_perpetrator, name="add-perpetrator"),
    path("cases/<uuid:id>/pack/", packs.pack_page, name="pack"),
    path("cases/<uuid:id>/redact/", redactions.redaction_page, name="redact-case"),
    path("perpetrators/<uuid:id>/", cases.label_perpetrator, name="label-perpetrator"),
    path("witnesses/<uuid:id>/correct/", cases.correct_witness, name="correct-witness"),
    path("drills/", drills.drill_page, name="drills"),
    path("sessions/<uuid:id>/redact/", redactions.redaction_page, name="redact-drill"),
]
