from django.urls import path

from witnesses.views import (
    assignments,
    handover,
    paper_descriptions,
    presenting,
    reports,
    session_records,
    sessions,
)

urlpatterns = [
    path("witnesses/<uuid:id>/start/", sessions.start, name="start-session"),
    path("witnesses/<uuid:id>/describe/", sessions.describe, name="describe"),
    path("lineups/<uuid:id>/start/", presenting.start, name="start-lineup"),
    path("lineups/<uuid:id>/print/", presenting.printable, name="print-lineup"),
    path("lineups/<uuid:id>/result/", presenting.paper_result, name="paper-result"),
    path("lineups/<uuid:id>/assign/", assignments.assign, name="assign-lineup"),
    path("assignments/<uuid:id>/", assignments.assignment_page, name="assignment"),
    path("assignments/<uuid:id>/take-back/", assignments.take_back, name="take-back"),
    path(
        "assignments/<uuid:id>/accept-warning/", assignments.accept_warning, name="accept-warning"
    ),
    path("sessions/<uuid:id>/report/", reports.report, name="session-report"),
    path("sessions/<uuid:id>/key/", reports.key, name="session-key"),
    path("sessions/<uuid:id>/sign/", reports.sign, name="sign-report"),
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
