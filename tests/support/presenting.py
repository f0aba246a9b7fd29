"""A lineup that is assigned to an officer who knows nothing of its case."""

from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from accounts.operations import tokens
from tests.support.addresses import body
from tests.support.drivers import WitnessDriver
from witnesses.models import Assignment, Lineup
from witnesses.operations.assignments import assign_lineup
from witnesses.queries.standing import knowledge

# What the assigned officer types. The witness's view is asked only if none is on record.
TYPED = {
    "view": "Across a counter",
    "familiarity": "stranger",
    "present": "One officer",
    "recording": "Camera 2",
}
ON_THE_FORM = {"instructed": True, "verdict": "picked", "picked": 2, "percent": 80, "words": "Sure"}


class Officer:
    """Every answer that they get is kept, to be searched for the suspect."""

    def __init__(self, dept, name="okafor", role="investigator"):
        self.dept, self.user, self.seen = dept, dept.user(role, name), []
        token, _ = tokens.issue_token(self.user, at=timezone.now())
        self.api = APIClient(headers={"Authorization": f"Bearer {token}"})
        self.sign_in()

    def sign_in(self):
        self.browser = Client()
        self.browser.force_login(self.user)

    def get(self, address):
        return self._kept(self._client(address).get(address, follow=True))

    def post(self, address, data=None):
        return self._kept(self._client(address).post(address, data or {}, follow=True))

    def _client(self, address):
        return self.api if address.startswith("/api/") else self.browser

    def _kept(self, response):
        self.seen += [body(response), *(address for address, _ in response.redirect_chain)]
        return response

    def take(self, lineup):
        act = self.dept.act("investigator")
        self.assignment = Assignment.objects.get(
            id=assign_lineup(act, lineup=lineup.id, officer=self.user.id)
        )
        self.page = self.assignment.get_absolute_url()
        self.steps = f"/api/v1{self.page}"
        return self

    def start(self, **more):
        self.post(f"/lineups/{self.assignment.lineup_id}/start/", TYPED | more)
        return WitnessDriver(self.dept, Lineup.objects.get(id=self.assignment.lineup_id).session_id)

    def knew(self, lineup):
        fresh = Lineup.objects.get(id=lineup.id)
        return knowledge(fresh.case, [self.user], lineup=fresh)[0].knew
