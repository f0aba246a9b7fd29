"""The deployment manual, followed against real proxies, stores and monitors."""

import json
import re
import shlex
import subprocess
import tomllib
from http.client import HTTPConnection
from io import BytesIO
from time import sleep

import psycopg
import pytest
import requests
from botocore.exceptions import ClientError
from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import default_storage

from messaging import broker
from messaging.address import broker_url
from mugshots import storage
from mugshots.images import read_image
from tests.support.authenticator import first_sign_in
from tests.support.deployment import Deployment, compose_services, production
from tests.support.drivers import CONDITIONS, PASSWORD, picture
from tests.support.installation import ROOT, wait_for
from tests.support.outside_servers import (
    HOST,
    OutsideServers,
    manual,
    new_bucket,
    program,
    write_certificate,
)


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    return compose_services(tmp_path_factory.mktemp("compose"))


@pytest.fixture(scope="module")
def deployment(services, tmp_path_factory):
    with OutsideServers(tmp_path_factory.mktemp("deployment")) as outside:
        yield Deployment(services, outside)


def test_compose_exposes_the_proxy_alone_and_keeps_the_owners_password_from_the_application(
    services,
):
    assert [name for name, service in services.items() if service.get("ports")] == ["proxy"]
    assert all(service["healthcheck"] for service in services.values())
    owners = services["postgres"]["environment"]["POSTGRES_PASSWORD"]
    assert {name for name, service in services.items() if owners in json.dumps(service)} == {
        "migrate",
        "postgres",
        "restore",
    }
    assert "\nUSER 10001\n" in (ROOT / "docker/Dockerfile").read_text()


def test_one_service_builds_the_image_and_it_holds_every_package(services):
    ours = {name: each for name, each in services.items() if each["image"] == "mugbook"}
    assert [name for name, service in services.items() if "build" in service] == ["migrate"]
    assert {service["pull_policy"] for service in ours.values()} == {"never"}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    let_in = (ROOT / "docker/Dockerfile.dockerignore").read_text().split()
    assert [name for name in packages if f"!/{name}" not in let_in] == []


def test_the_folders_that_commands_write_in_are_mounted(services):
    def mounts(service):
        return [volume["target"] for volume in services[service]["volumes"]]

    assert services["jobs"]["environment"]["MUGBOOK_FEED_ROOT"] in mounts("jobs")
    assert re.search("^WORKDIR (.+)", (ROOT / "docker/Dockerfile").read_text(), re.M)[1] == "/data"
    for service in ("backup", "restore"):
        assert mounts(service) == ["/data", services[service]["working_dir"]]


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


def api(port, path, token=None, method="post", **options):
    headers = {"X-Forwarded-Proto": "https", "Authorization": f"Bearer {token}" if token else ""}
    reply = requests.request(
        method, f"http://127.0.0.1:{port}/api/v1/{path}/", headers=headers, **options
    )
    assert reply.ok, reply.text
    return reply.json()


@pytest.fixture(scope="module")
def stocked(deployment):
    """After five bookings: a browser signed in through Caddy, a token and the last photo."""
    browser, credentials = requests.Session(), deployment.credentials
    browser.verify = deployment.caddys_authority
    app, _ = first_sign_in(browser, deployment.caddy, credentials)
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
    return browser, staff, photo


def test_the_deployment_works_end_to_end_and_its_web_servers_rank_alike(deployment, stocked):
    (browser, staff, photo), address, (first, second) = stocked, deployment.caddy, deployment.webs
    page = browser.get(f"{address}/admin/mugshots/offender/?q=Zyzzyva")
    assert page.status_code == 200 and "/sign-in/" not in page.url
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert all(cookie.secure for cookie in browser.cookies)
    assert browser.get(f"{address}/photos/{photo}/").content.startswith(b"\xff\xd8")
    assert deployment.store.list_objects_v2(Bucket="photos")["KeyCount"] == 10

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

    metrics = f"http://127.0.0.1:{first}/metrics"
    assert requests.get(metrics).status_code == browser.get(f"{address}/metrics").status_code == 404
    log = deployment.outside.log.read_text()
    assert '"route": "api/v1/offenders/"' in log
    assert "Zyzzyva" not in log
    assert "Ranking in this process" not in log


def test_the_manuals_compose_commands_back_up_and_restore(deployment, services, stocked):
    def typed(service, home, **more):
        (line,) = re.findall(f"run --rm {service} (.+)", manual("sh"))
        container = deployment.container(service, home, **more)
        return deployment.run(container, *services[service]["entrypoint"][1:], *shlex.split(line))

    def files(bucket):
        listed = deployment.store.list_objects_v2(Bucket=bucket).get("Contents", [])
        return {(each["Key"], each["ETag"]) for each in listed}

    typed("backup", "command")
    (copy,) = re.findall("--entrypoint (cp) backup (.+)", manual("sh"))
    copy = " ".join(copy).replace("/data", "command")
    subprocess.run(shlex.split(copy), cwd=deployment.folder, check=True)
    with psycopg.connect(deployment.database.owner, autocommit=True) as database:
        database.execute("CREATE DATABASE second")
    new_bucket(deployment.s3, "second")
    printed = typed("restore", "restored", database="second", MUGBOOK_S3_BUCKET="second")
    assert "Restored and verified" in printed
    assert files("second") == files("photos") != set()


def send_a_form(deployment, address):
    browser = requests.Session()
    browser.trust_env, browser.verify = False, str(deployment.outside.certificate)
    page = browser.get(f"{address}/sign-in/")
    if not page.ok:
        return page
    form = deployment.credentials | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    return browser.post(f"{address}/sign-in/", form, headers={"Origin": address})


def test_a_form_posts_through_the_manuals_nginx_site_which_hides_the_metrics(deployment, services):
    answer = send_a_form(deployment, deployment.nginx)
    assert (answer.status_code, answer.url) == (200, f"{deployment.nginx}/sign-in/code/")
    token = services["web"]["environment"]["MUGBOOK_METRICS_TOKEN"]
    metrics = requests.get(
        f"{deployment.nginx}/metrics",
        headers={"Authorization": f"Bearer {token}"},
        verify=str(deployment.outside.certificate),
    )
    assert metrics.status_code == 404


@pytest.mark.parametrize(
    ("slip", "status", "cause"),
    [
        ("no host", 403, "Host header"),
        ("no port", 403, "Host header, with its port"),
        ("inner host", 400, "Host header"),
        ("no scheme", 400, "no X-Forwarded-Proto"),
    ],
)
def test_a_proxy_that_drops_a_header_gets_a_message_that_names_it(deployment, slip, status, cause):
    answer = send_a_form(deployment, deployment.faulty_proxies[slip])
    assert answer.status_code == status and cause in answer.text


def test_the_web_server_keeps_an_idle_connection_for_longer_than_caddy(deployment):
    adapt = [program("caddy"), "adapt", "--config", ROOT / "docker/Caddyfile"]
    adapted = subprocess.check_output(adapt, env=deployment.caddys_environment, text=True)
    caddys = int(re.search(r'"idle_timeout":(\d+)', adapted)[1]) / 1e9
    ours = re.search(r"^keepalive = (\d+)", (ROOT / "config/gunicorn.py").read_text(), re.M)
    assert int(ours[1]) > caddys
    connection = HTTPConnection("127.0.0.1", deployment.webs[0])
    # By default gunicorn would close it after two seconds, and take up to one more to notice.
    for idle in (0, 3.2):
        sleep(idle)
        connection.request("GET", "/healthz")
        assert json.load(connection.getresponse())["ok"]
    connection.close()


def test_prometheus_scrapes_the_metrics_with_the_manuals_job(deployment):
    def values(query):
        answer = requests.get(f"{deployment.prometheus}/api/v1/query", {"query": query}).json()
        return [each["value"][1] for each in answer["data"]["result"]]

    wait_for(lambda: values("mugbook_up") == ["1"] * 3)
    assert values('up{job="mugbook"}') == ["1"]
    assert values('mugbook_ledger_events{department="north"}')
    assert values("mugbook_request_seconds_count")


def test_redis_over_tls_is_refused_under_another_name_or_authority(deployment, settings, tmp_path):
    def ping(url):
        settings.CELERY_BROKER_URL = broker_url(url)
        return broker.call("retrieval.ping", seconds=20)

    sound, stranger = deployment.redis, write_certificate(tmp_path / "stranger.pem")
    ping(sound)
    for url, why in (
        (sound.replace(f"@{HOST}", "@127.0.0.1"), "IP address mismatch"),
        (sound.partition("?")[0], "self.signed"),
        (f"{sound.partition('?')[0]}?ssl_ca_certs={stranger}", "verify failed"),
    ):
        with pytest.raises(broker.BrokerDown) as down:
            ping(url)
        assert re.search(why, str(down.value.__cause__))
    for option in ("ssl_cert_reqs=none", "ssl_check_hostname=false"):
        with pytest.raises(ImproperlyConfigured):
            broker_url(f"{sound}&{option}")


@pytest.fixture
def use_bucket(deployment, settings, monkeypatch):
    """This process's photos go to a bucket. Returns what lists every version that it holds."""

    def use(name, **options):
        for variable, value in deployment.s3.items():
            monkeypatch.setenv(variable, value)
        options |= {"bucket_name": name, "endpoint_url": deployment.s3["MUGBOOK_S3_ENDPOINT"]}
        bucket = {"BACKEND": "mugshots.buckets.Bucket", "OPTIONS": options}
        settings.STORAGES = settings.STORAGES | {"default": bucket}

        def held():
            listed = deployment.store.list_object_versions(Bucket=name)
            versions = [*listed.get("Versions", []), *listed.get("DeleteMarkers", [])]
            return {version["Key"].rpartition("/")[2] for version in versions}

        return held

    return use


@pytest.mark.parametrize("versioning", ["", "Enabled", "Suspended"])
def test_expungement_and_the_sweep_leave_no_version_of_a_photo_in_s3(
    deployment, use_bucket, dept, versioning
):
    name, store, department = f"erasure{versioning.lower()}", deployment.store, dept.department.id
    new_bucket(deployment.s3, name)
    held = use_bucket(name)

    def set_versioning(status):
        if versioning:
            store.put_bucket_versioning(Bucket=name, VersioningConfiguration={"Status": status})

    set_versioning("Enabled")
    kept, doomed = dept.book(), dept.book()
    storage.keep(department, read_image(BytesIO(storage.read(department, doomed.original_sha256))))
    stray = read_image(BytesIO(picture(99)))
    storage.keep(department, stray)
    set_versioning(versioning)
    # As after a deletion that was cut short.
    store.delete_object(Bucket=name, Key=storage.name_of(department, stray.shown_sha256))
    assert held() >= {*kept.files, *doomed.files, stray.original_sha256}

    order = {"action": "expunge", "subject": doomed.booking_id, "reference": "Order 1"}
    done = dept.api("administrator").post("/api/v1/orders/", order | {"password": PASSWORD})
    assert done.status_code == 201
    assert not held() & set(doomed.files)
    storage.sweep(department)
    assert held() == set(kept.files)
    assert dept.browser("coder").get(f"/photos/{kept.id}/").content.startswith(b"\xff\xd8")


def test_s3_gets_a_plain_body_and_only_a_lost_or_changed_file_counts_as_damaged(
    deployment, use_bucket, dept, tmp_path
):
    new_bucket(deployment.s3, "damage")
    use_bucket("damage")
    sent = []
    default_storage.client.meta.events.register(
        "before-send.s3.PutObject", lambda request, **_: sent.append(request.headers)
    )
    department, photo = dept.department.id, dept.book()
    assert sent and all("Content-MD5" in each and "X-Amz-Trailer" not in each for each in sent)

    changed, lost = (storage.name_of(department, sha256) for sha256 in photo.files)
    deployment.store.put_object(Bucket="damage", Key=changed, Body=picture(7))
    deployment.store.delete_object(Bucket="damage", Key=lost)
    for sha256, fault in zip(photo.files, ("altered", "missing"), strict=True):
        with pytest.raises(storage.DamagedPhoto, match=fault):
            storage.read(department, sha256)
    use_bucket("misspelt")
    with pytest.raises(ClientError, match="NoSuchBucket"):
        storage.read(department, photo.shown_sha256)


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
