"""The Compose file's own commands and environment, run as plain processes: no Docker engine."""

import json
import shutil
import subprocess

import psycopg

from hosting.local.programs import programs_folder
from hosting.local.servers import local_servers
from tests.support.installation import ROOT, Installation, wait_for
from tests.support.outside_servers import (
    HOST,
    answers,
    filled_in,
    free_port,
    manual,
    new_bucket,
    program,
)


def compose_services(folder):
    folder = shutil.copytree(
        ROOT / "docker", folder / "docker", ignore=shutil.ignore_patterns("*.env", "backups")
    )
    config = [program("docker-compose"), "--file", folder / "compose.yaml", "--profile", "*"]
    config += ["config", "--format", "json"]
    assert subprocess.run(config, capture_output=True).returncode != 0
    (folder / ".env").write_bytes(subprocess.check_output([folder / "new-env", HOST]))
    return json.loads(subprocess.check_output(config))["services"]


def production(home, environment):
    return Installation(home, DJANGO_SETTINGS_MODULE="config.production", **environment)


class Deployment:
    """Two web servers and two ranking workers, each with a home of its own, behind two proxies."""

    def __init__(self, services, outside):
        self.services, self.outside, self.folder = services, outside, outside.folder
        self.s3, self.redis = outside.s3(), outside.redis()
        self.database = outside.enter_context(local_servers(self.folder / "servers", broker=False))
        self._create_role()
        self.run(self.container("migrate", "migrate"), *services["migrate"]["command"])
        self.webs = [free_port(), free_port()]
        parts = [("ranking", []), ("ranking", []), ("jobs", []), ("beat", [])]
        parts += [("web", ["--bind", f"127.0.0.1:{port}"]) for port in self.webs]
        self.store = new_bucket(self.s3, "photos")
        running = []
        for index, (service, more) in enumerate(parts):
            part = self.container(service, f"{service}{index}")
            command = [*part.program, *services[service]["command"], *more]
            running.append(outside.start(command, part.environment))
        # So that they stop side by side.
        for process in running:
            outside.callback(process.terminate)
        self._start_proxies()
        token = services["web"]["environment"]["MUGBOOK_METRICS_TOKEN"]
        # The site's name is HOST. Prometheus knows the server by another, as it would by `web`.
        self.prometheus = outside.prometheus(f"[::ffff:127.0.0.1]:{self.webs[0]}", token)
        created = self.container("jobs", "command").json("create_department", "north")
        self.credentials = {name: created[name] for name in ("username", "password")}
        wait_for(lambda: all(answers(f"http://127.0.0.1:{p}/healthz") for p in self.webs), 120)
        wait_for(lambda: len(list(self.folder.glob("*.alive"))) == 4)
        self.caddys_authority = str(next(self.folder.rglob("root.crt")))

    def container(self, service, name, database="mugbook", **more):
        environment = self.services[service]["environment"] | self.s3
        for key, url in (
            ("DATABASE_URL", self.database.app),
            ("DATABASE_OWNER_URL", self.database.owner),
        ):
            if key in environment:
                environment[key] = url.replace("/mugbook?", f"/{database}?")
        here = {
            "REDIS_URL": self.redis,
            "MUGBOOK_S3_BUCKET": "photos",
            "MUGBOOK_WEB_PROCESSES": "1",
            "MUGBOOK_FEED_ROOT": str(self.folder / "feed"),
            "MUGBOOK_HEARTBEAT_FILE": str(self.folder / f"{name}.alive"),
        }
        return production(self.folder / name, environment | here | more)

    def run(self, container, *arguments):
        done = container.run(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def _create_role(self):
        app, owner = map(
            psycopg.conninfo.conninfo_to_dict, (self.database.app, self.database.owner)
        )
        with psycopg.connect(self.database.owner) as database:
            database.execute("DROP ROLE mugbook_app")
        script = self.services["postgres"]["environment"] | {
            "APP_PASSWORD": app["password"],
            "PGHOST": owner["host"],
            "PGPASSWORD": owner["password"],
            "PATH": str(programs_folder()),
        }
        subprocess.run([ROOT / "docker/create-role.sh"], env=script, check=True)

    def _start_proxies(self):
        https = free_port()
        self.caddy = f"https://{HOST}:{https}"
        self.caddys_environment = self.services["proxy"]["environment"] | {
            "BIND": "127.0.0.1",
            "HTTP_PORT": str(free_port()),
            "HTTPS_PORT": str(https),
            "UPSTREAMS": " ".join(f"127.0.0.1:{port}" for port in self.webs),
        }
        caddy = [program("caddy"), "run", "--config", ROOT / "docker/Caddyfile"]
        self.outside.start(caddy, self.caddys_environment)
        site = filled_in(manual("nginx"), {"127.0.0.1:8000": f"127.0.0.1:{self.webs[0]}"})
        host = "proxy_set_header Host $http_host;"
        slips = {
            "no host": {host: ""},
            "no port": {host: "proxy_set_header Host $host;"},
            "inner host": {host: "proxy_set_header Host web:8000;"},
            "no scheme": {"proxy_set_header X-Forwarded-Proto $scheme;": ""},
        }
        self.nginx, *faulty = self.outside.nginx(
            site, *(filled_in(site, slip) for slip in slips.values())
        )
        self.faulty_proxies = dict(zip(slips, faulty, strict=True))
