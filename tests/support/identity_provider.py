"""A small OpenID Connect provider on loopback, which can be told to misbehave."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

KEY, STRANGERS_KEY = (RSAKey.generate_key(2048, {"kid": "only"}) for _ in range(2))
TENANT = "72f988bf-0000-41af-91ab-2d7cd011db47"
EMAIL = "Officer@example.org"


class Shape(NamedTuple):
    """What one make of provider sends by default, and adds after a second factor."""

    path: str
    id_token: dict
    userinfo: dict
    two_factors: dict


ENTRA = Shape(
    f"/{TENANT}/v2.0",
    {
        "ver": "2.0",
        "sub": "AAAAAAAAAAAAAAAAAAAAAIkzqFVrSaSaFHy782bbtaQ",
        "oid": "00000000-0000-0000-66f3-3332eca7ea81",
        "tid": TENANT,
        "name": "Pat Officer",
        "preferred_username": EMAIL,
        "email": EMAIL,
    },
    {"name": "Pat Officer", "email": EMAIL},
    {"amr": ["pwd", "rsa", "ngcmfa", "mfa"]},
)
OKTA = Shape(
    "",
    {
        "ver": 1,
        "sub": "00uid4BxXw6I6TV4m0g3",
        "idp": "00oid1YcdOrgXmpl0g3",
        "amr": ["pwd"],
        "preferred_username": EMAIL,
        "email": EMAIL,
    },
    {"email": EMAIL, "email_verified": True, "zoneinfo": "America/Chicago"},
    {"amr": ["mfa", "otp", "pwd"]},
)
KEYCLOAK = Shape(
    "/realms/county",
    {
        "typ": "ID",
        "sub": "5b1f0c1e-7a53-4d0e-9f0b-3f6c2a9d8e71",
        "azp": "mugbook",
        "acr": "1",
        "preferred_username": "pofficer",
        "email": EMAIL,
        "email_verified": True,
    },
    {"email": EMAIL, "email_verified": True},
    {"amr": ["pwd", "otp"]},
)


class Provider(HTTPServer):
    shape = KEYCLOAK
    # By the last part of a path: a status and a body, to give in place of the sound answer.
    faults = {}

    @property
    def issuer(self):
        return f"http://127.0.0.1:{self.server_port}{self.shape.path}"

    def approve(self, request_url, key=KEY, userinfo=None, **claims):
        """The address to which the user's browser would be sent back."""
        self.asked, now = dict(parse_qsl(urlsplit(request_url).query)), int(time.time())
        usual = {"iss": self.issuer, "aud": self.asked["client_id"], "nonce": self.asked["nonce"]}
        claims = usual | {"iat": now, "exp": now + 60} | self.shape.id_token | claims
        self.id_token = jwt.encode({"alg": "RS256", "kid": "only"}, claims, key)
        self.userinfo = {"sub": claims["sub"]} | self.shape.userinfo | (userinfo or {})
        return f"{self.asked['redirect_uri']}?code=granted&state={self.asked['state']}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        if self.path.endswith("/keys"):
            return self.reply({"keys": [KEY.as_dict(private=False)]})
        if self.path.endswith("/userinfo"):
            assert self.headers["Authorization"] == "Bearer a"
            return self.reply(self.server.userinfo)
        return self.reply(
            {
                # As Entra ID does at the addresses that serve every tenant.
                "issuer": issuer.replace("/common/", "/{tenantid}/"),
                "authorization_endpoint": f"{issuer}/authorize",
                "token_endpoint": f"{issuer}/token",
                "userinfo_endpoint": f"{issuer}/userinfo",
                "jwks_uri": f"{issuer}/keys",
                "id_token_signing_alg_values_supported": ["RS256"],
            }
        )

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.reply({"access_token": "a", "token_type": "Bearer", "id_token": self.server.id_token})

    def reply(self, data):
        status, data = self.server.faults.get(self.path.rpartition("/")[2], (200, data))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())


@contextmanager
def identity_provider():
    with Provider(("127.0.0.1", 0), Handler) as provider:
        threading.Thread(target=provider.serve_forever, args=[0.01]).start()
        try:
            yield provider
        finally:
            provider.shutdown()
