"""Glewlwyd, the OpenID Connect provider that Debian packages, with one user and one client."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import requests

from tests.support.identity_provider import KEY
from tests.support.installation import wait_for
from tests.support.outside_servers import HOST, answers, free_port

SCHEMA = Path("/usr/share/dbconfig-common/data/glewlwyd/install/sqlite3")
MODULES = {
    "user_module_path": "user",
    "client_module_path": "client",
    "user_auth_scheme_module_path": "scheme",
    "plugin_module_path": "plugin",
}
OFFICER = {"username": "pofficer", "password": "the provider's password"}


class Glewlwyd:
    def __init__(self, program, outside, return_address):
        port, self.certificate = free_port(), str(outside.certificate)
        self.api = f"https://{HOST}:{port}/api"
        self.issuer = f"{self.api}/oidc"
        with closing(sqlite3.connect(outside.folder / "provider.db")) as database:
            database.executescript(f"PRAGMA synchronous = off; {SCHEMA.read_text()}")
        options = {name: f"/usr/lib/glewlwyd/{folder}" for name, folder in MODULES.items()} | {
            "port": port,
            "bind_address": "127.0.0.1",
            "external_url": f"https://{HOST}:{port}",
            "login_url": "login.html",
            "api_prefix": "api",
            "log_mode": "console",
            "use_secure_connection": True,
            "secure_connection_key_file": str(outside.key),
            "secure_connection_pem_file": self.certificate,
        }
        lines = [f"{name} = {json.dumps(value)}" for name, value in options.items()]
        lines.append('database = {type = "sqlite3"; path = "provider.db"}')
        (outside.folder / "provider.conf").write_text("\n".join(lines))
        outside.start([program, "--config-file=provider.conf"])
        wait_for(lambda: answers(f"https://{HOST}:{port}/config", verify=self.certificate), 20)
        self._register(return_address)

    def approve(self, request_url):
        """The officer signs in and consents. Returns the address that they are sent back to."""
        browser, scope = self._signed_in(OFFICER), parse_qs(urlsplit(request_url).query)["scope"]
        browser.put(f"{self.api}/auth/grant/mugbook", json={"scope": scope[0]}).raise_for_status()
        # Its own sign-in page sends the browser back with this mark, and without the prompt.
        onward = f"{request_url.replace('&prompt=login', '')}&g_continue"
        return browser.get(onward, allow_redirects=False).headers["Location"]

    def _signed_in(self, credentials):
        browser = requests.Session()
        browser.trust_env, browser.verify = False, self.certificate
        browser.post(f"{self.api}/auth/", json=credentials).raise_for_status()
        return browser

    def _register(self, return_address):
        provider = {
            "iss": self.issuer,
            "jwks-private": json.dumps({"keys": [KEY.as_dict(private=True) | {"alg": "RS256"}]}),
            "auth-type-code-enabled": True,
            "pkce-allowed": True,
            "pkce-required": True,
            "email-claim": "mandatory",
        }
        client = {
            "client_id": "mugbook",
            "client_secret": "b",
            "confidential": True,
            "redirect_uri": [return_address],
            "authorization_type": ["code"],
            "token_endpoint_auth_method": ["client_secret_basic"],
        }
        administrator = self._signed_in({"username": "admin", "password": "password"})
        for kind, details in {
            "mod/plugin": {"module": "oidc", "name": "oidc", "parameters": provider},
            "client": client,
            "user": OFFICER | {"email": "officer@example.org", "scope": ["openid"]},
        }.items():
            added = administrator.post(f"{self.api}/{kind}/", json=details | {"enabled": True})
            assert added.ok, added.text
