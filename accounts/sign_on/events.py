from uuid import UUID

from ledger.registry import Event


class SignOnLinked(Event, name="accounts.sign_on_linked"):
    user: UUID
    issuer: str
    subject: str
    name: str
    proof: str

    def sentence(self) -> str:
        return (
            f"The account was linked to “{self.name}” at {self.issuer}, on proof of {self.proof}."
        )


class SignOnLinkUndone(Event, name="accounts.sign_on_link_undone"):
    user: UUID

    def sentence(self) -> str:
        return "The account's link to single sign-on was undone."


class ProviderFactorDecided(Event, name="accounts.provider_factor_decided"):
    issuer: str
    accepted: bool

    def sentence(self) -> str:
        now = "now" if self.accepted else "no longer"
        return f"A second factor that {self.issuer} attests is {now} accepted."
