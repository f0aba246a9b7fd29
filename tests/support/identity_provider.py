"""A small OpenID Connect provider on loopback, which can be told to misbehave."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey

KEY, STRANGERS_KEY = (ECKey.generate_key("P-256", {"kid": "only"}) for _ in range(2))


class Provider(HTTPServer):
    @property
    def issuer(self):
        return f"http://127.0.0.1:{self.server_port}"

    def approve(self, request_url, key=KEY, **claims):
        """The address to which the user's browser would be sent back."""
        asked, now = dict(parse_qsl(urlsplit(request_url).query)), int(time.time())
        usual = {
            "iss": self.issuer,
            "sub": "17",
            "aud": asked["client_id"],
            "nonce": asked["nonce"],
        }
        claims = usual | {"iat": now, "exp": now + 60, "email_verified": True} | claims
        self.id_token = jwt.encode({"alg": "ES256", "kid": "only"}, claims, key)
        return f"{asked['redirect_uri']}?code=granted&state={asked['state']}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        metadata = {
            "issuer": issuer,
            "authorization_endpoint": f"{issuer}/authorize",
            "token_endpoint": f"{issuer}/token",
            "jwks_uri": f"{issuer}/keys",
            "id_token_signing_alg_values_supported": ["ES256"],
        }
        self.reply({"keys": [KEY.as_dict(private=False)]} if self.path == "/keys" else metadata)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.reply({"access_token": "a", "token_type": "Bearer", "id_token": self.server.id_token})

    def reply(self, data):
        self.send_response(200)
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
