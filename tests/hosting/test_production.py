"""The Compose file's own commands and environment, run as plain processes: no Docker engine."""

import json
import shutil
import socket
import subprocess
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import psycopg
import pytest
import requests

from hosting.local.programs import programs_folder
from hosting.local.servers import local_servers
from tests.support.authenticator import first_sign_in
from tests.support.drivers import CONDITIONS, picture
from tests.support.installation import ROOT, Installation, wait_for

HOST = "localhost"


@pytest.fixture(scope="module")
def tools():
    return programs_folder("deployment-tests", ["caddy", "docker-compose", "rclone"])


@pytest.fixture(scope="module")
def services(tools, tmp_path_factory):
    folder = shutil.copytree(ROOT / "docker", tmp_path_factory.mktemp("compose") / "docker")
    (program,) = {path.resolve() for path in tools.parent.rglob("docker-compose") if path.is_file()}
    config = [program, "--file", folder / "compose.yaml", "config", "--format", "json"]
    (folder / ".env").unlink(missing_ok=True)
    assert subprocess.run(config, capture_output=True).returncode != 0
    (folder / ".env").write_bytes(subprocess.check_output([folder / "new-env", HOST]))
    return json.loads(subprocess.check_output(config))["services"]


def production(home, environment):
    return Installation(home, DJANGO_SETTINGS_MODULE="config.production", **environment)


def test_compose_exposes_the_proxy_alone_and_keeps_the_owners_password_from_the_application(
    services,
):
    assert [name for name, service in services.items() if service.get("ports")] == ["proxy"]
    assert all(service["healthcheck"] for service in services.values())
    owners = services["postgres"]["environment"]["POSTGRES_PASSWORD"]
    assert {name for name, service in services.items() if owners in json.dumps(service)} == {
        "migrate",
        "postgres",
    }
    assert "\nUSER 10001\n" in (ROOT / "docker/Dockerfile").read_text()


def test_production_settings_pass_the_deployment_check_and_refuse_a_missing_secret(
    services, tmp_path, pytestconfig
):
    local = {"DATABASE_URL": pytestconfig.servers.app, "REDIS_URL": pytestconfig.servers.redis}
    environment = services["web"]["environment"] | local
    done = production(tmp_path / "home", environment).run(
        "check", "--deploy", "--fail-level", "WARNING"
    )
    assert (done.returncode, done.stderr) == (0, "")
    done = production(tmp_path / "home", environment | {"MUGBOOK_SIGNING_KEY": ""}).run(
        "serve", "web"
    )
    assert (done.returncode, done.stderr) == (1, "Production settings need MUGBOOK_SIGNING_KEY.\n")
    assert not list((tmp_path / "home/secrets").iterdir())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def answers(url, **options):
    with suppress(OSError):
        return requests.get(url, timeout=5, **options).status_code == 200


@pytest.fixture
def deployment(services, tools, tmp_path):
    """Two web servers and two ranking workers, each with a home of its own, behind the proxy."""
    s3, http, https, *webs = (free_port() for _ in range(5))
    with ExitStack() as stack:
        servers = stack.enter_context(local_servers(tmp_path / "servers"))
        log = stack.enter_context((tmp_path / "everything.log").open("w"))

        def start(command, environment):
            process = subprocess.Popen(
                command, env=environment, cwd=tmp_path, stdout=log, stderr=log
            )
            stack.callback(process.wait, 30)
            stack.callback(process.terminate)

        app, owner = (
            psycopg.conninfo.conninfo_to_dict(url) for url in (servers.app, servers.owner)
        )
        with psycopg.connect(servers.owner) as database:
            database.execute("DROP ROLE mugbook_app")
        script = services["postgres"]["environment"] | {"APP_PASSWORD": app["password"]}
        script |= {
            "PGHOST": owner["host"],
            "PGPASSWORD": owner["password"],
            "PATH": str(programs_folder()),
        }
        subprocess.run([ROOT / "docker/create-role.sh"], env=script, check=True)

        (tmp_path / "s3/photos").mkdir(parents=True)
        serve_s3 = [
            "serve",
            "s3",
            tmp_path / "s3",
            "--addr",
            f"127.0.0.1:{s3}",
            "--auth-key",
            "mugbook,a-long-secret",
        ]
        start([tools / "rclone", *serve_s3], {"HOME": str(tmp_path)})
        here = {
            "DATABASE_URL": servers.app,
            "REDIS_URL": servers.redis,
            "MUGBOOK_S3_BUCKET": "photos",
            "MUGBOOK_S3_ENDPOINT": f"http://127.0.0.1:{s3}",
            "AWS_ACCESS_KEY_ID": "mugbook",
            "AWS_SECRET_ACCESS_KEY": "a-long-secret",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "MUGBOOK_WEB_PROCESSES": "1",
        }

        def container(service, name, **more):
            alive = {"MUGBOOK_HEARTBEAT_FILE": str(tmp_path / f"{name}.alive")}
            return production(
                tmp_path / name, services[service]["environment"] | here | alive | more
            )

        migrate = container("migrate", "migrate", DATABASE_OWNER_URL=servers.owner)
        assert migrate.run(*services["migrate"]["command"]).returncode == 0
        parts = [("ranking", []), ("ranking", []), ("jobs", []), ("beat", [])]
        parts += [("web", ["--bind", f"127.0.0.1:{port}"]) for port in webs]
        for index, (service, more) in enumerate(parts):
            part = container(service, f"{service}{index}")
            start([*part.program, *services[service]["command"], *more], part.environment)
        proxy = services["proxy"]["environment"] | {
            "HOME": str(tmp_path),
            "BIND": "127.0.0.1",
            "HTTP_PORT": str(http),
            "HTTPS_PORT": str(https),
            "UPSTREAMS": " ".join(f"127.0.0.1:{port}" for port in webs),
        }
        start([tools / "caddy", "run", "--config", ROOT / "docker/Caddyfile"], proxy)
        command = container("web", "command")
        created = command.json("create_department", "north")
        wait_for(lambda: all(answers(f"http://127.0.0.1:{port}/healthz") for port in webs), 120)
        wait_for(lambda: len(list(tmp_path.glob("*.alive"))) == 4)
        authority = str(next(tmp_path.rglob("root.crt")))
        yield SimpleNamespace(
            address=f"https://{HOST}:{https}",
            authority=authority,
            webs=webs,
            command=command,
            **created,
        )


def test_the_deployment_works_end_to_end_and_its_web_servers_rank_alike(
    deployment, services, tmp_path
):
    browser, address = requests.Session(), deployment.address
    browser.verify = deployment.authority
    credentials = {"username": deployment.username, "password": deployment.password}
    app, page = first_sign_in(browser, address, credentials)
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert all(cookie.secure for cookie in browser.cookies)
    assert browser.get(f"{address}/admin/mugshots/offender/?q=Zyzzyva").status_code == 200

    def api(port, path, token=None, method="post", **options):
        headers = {
            "X-Forwarded-Proto": "https",
            "Authorization": f"Bearer {token}" if token else "",
        }
        reply = requests.request(
            method, f"http://127.0.0.1:{port}/api/v1/{path}/", headers=headers, **options
        )
        assert reply.ok, reply.text
        return reply.json()

    first, second = deployment.webs
    staff = api(first, "token", json=credentials | {"code": app.code(seconds_ahead=30)})["token"]
    for number, (age, build) in enumerate([(5, 5), (1, 1), (3, 3), (2, 1), (4, 5)]):
        person = api(first, "offenders", staff, json={"surname": "Zyzzyva"})["id"]
        booking = api(
            second, "bookings", staff, json={"offender": person, "booking_number": number}
        )["id"]
        photo = api(
            first, "photos", staff, data={"booking": booking}, files={"file": picture(number)}
        )["id"]
        api(second, "codings", staff, json={"photo": photo, "values": {"age": age, "build": build}})
    assert browser.get(f"{address}/photos/{photo}/").content.startswith(b"\xff\xd8")
    assert len([path for path in (tmp_path / "s3").rglob("*") if path.is_file()]) >= 10

    case = api(
        first, "cases", staff, json={"number": "1", "offence": "Theft", "occurred_on": "2025-01-01"}
    )["id"]
    orders = []
    for port in (first, second, first, second):
        session = search_as_witness(
            lambda *a, port=port, **k: api(port, *a, **k), staff, case, {"age": 1, "build": 1}
        )
        (page,) = api(first, f"sessions/{session}", staff, "get")["pages"]
        orders.append(
            [each["photo"] for each in sorted(page["showings"], key=lambda each: each["rank"])]
        )
    assert orders == [orders[0]] * 4
    assert orders[0][3] == photo

    token = services["web"]["environment"]["MUGBOOK_METRICS_TOKEN"]
    metrics = f"http://127.0.0.1:{first}/metrics"
    scraped = requests.get(metrics, headers={"Authorization": f"Bearer {token}"}).text
    for line in (
        'mugbook_up{part="ranking worker"} 1',
        'events{department="north"}',
        "request_seconds_bucket",
    ):
        assert line in scraped
    assert requests.get(metrics).status_code == browser.get(f"{address}/metrics").status_code == 404

    backup = tmp_path / "backup.tar"
    deployment.command.json("backup", backup)
    assert subprocess.check_output(["tar", "-tf", backup], text=True).count("files/") >= 10
    log = (tmp_path / "everything.log").read_text()
    assert '"route": "api/v1/offenders/"' in log
    assert "Zyzzyva" not in log
    assert "Ranking in this process" not in log


def search_as_witness(api, staff, case, answers):
    noted = CONDITIONS.model_dump(mode="json")
    witness = api("witnesses", staff, json={"case": case, "name": "Zyzzyva"})["id"]
    session = api("sessions", staff, json={"witness": witness, "conditions": noted})["id"]
    token = api("witness/token", json={"code": api(f"sessions/{session}/code", staff)["code"]})[
        "token"
    ]
    step = api("witness/statement", token, json={"text": "Zyzzyva"})
    api("witness/instructions", token, json={"version": step["instructions_version"]})
    api("witness/answers", token, json={"answers": answers})
    api("witness/viewing", token)
    api("witness/page", token, json={"number": 1, "verdict": "none"})
    api("witness/confidence", token, json={"percent": 50, "words": "So so"})
    return session
