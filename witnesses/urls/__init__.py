from witnesses.urls import cases, lineups, sessions, witness

urlpatterns = [
    *witness.urlpatterns,
    *cases.urlpatterns,
    *lineups.urlpatterns,
    *sessions.urlpatterns,
]
