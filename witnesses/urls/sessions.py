from django.urls import path

from witnesses.views import handover, lineups, paper_descriptions, session_records, sessions

urlpatterns = [
    path("witnesses/<uuid:id>/start/", sessions.start, name="start-session"),
    path("witnesses/<uuid:id>/describe/", sessions.describe, name="describe"),
    path("lineups/<uuid:id>/start/", lineups.start, name="start-lineup"),
    path("lineups/<uuid:id>/print/", lineups.printable, name="print-lineup"),
    path("lineups/<uuid:id>/result/", lineups.paper_result, name="paper-result"),
    path("sessions/<uuid:id>/", session_records.session_page, name="session"),
    path("sessions/<uuid:id>/conditions/", sessions.record_conditions, name="conditions"),
    path(
        "sessions/<uuid:id>/paper/", paper_descriptions.paper_description, name="paper-description"
    ),
    path("showings/<uuid:id>/image/", session_records.showing_image, name="showing-image"),
    path("sessions/<uuid:id>/filters/", sessions.filters, name="filters"),
    path("sessions/<uuid:id>/hand-over/", handover.hand_over, name="hand-over"),
    path("sessions/<uuid:id>/code/", handover.issue_code, name="issue-code"),
    path("sessions/<uuid:id>/abandon/", sessions.abandon, name="abandon"),
    path("sessions/<uuid:id>/adjudicate/", session_records.adjudicate, name="adjudicate"),
    path("showings/<uuid:id>/why/", session_records.why_ranked, name="why-ranked"),
]
