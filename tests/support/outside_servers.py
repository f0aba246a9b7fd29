"""Real programs of the kinds that stand around a deployment, on loopback."""

import json
import re
import socket
import subprocess
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import boto3
import requests
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from hosting.local.programs import programs_folder
from tests.support.installation import ROOT, wait_for

HOST = "localhost"
PACKAGES = ["caddy", "docker-compose", "nginx", "prometheus", "seaweedfs"]
_handed_out = set()


def program(name):
    return programs_folder("deployment-tests-2", PACKAGES) / name


def free_port():
    while True:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            if (port := probe.getsockname()[1]) not in _handed_out:
                _handed_out.add(port)
                return port


def answers(url, **options):
    with suppress(OSError):
        return requests.get(url, timeout=5, **options).status_code == 200


def manual(language):
    """The deployment manual's code blocks in one language."""
    page = (ROOT / "docs/deployment.md").read_text()
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL))


def filled_in(snippet, values):
    for theirs, ours in values.items():
        assert theirs in snippet
        snippet = snippet.replace(theirs, str(ours))
    return snippet


def write_certificate(path):
    """For HOST alone, and its own authority. The key goes beside it."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string(f"CN={HOST}")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(HOST)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    path.write_bytes(certificate.public_bytes(pem))
    path.with_suffix(".key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return path


class OutsideServers(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.log = folder, folder / "everything.log"
        self.certificate = write_certificate(folder / "site.pem")
        self.key = self.certificate.with_suffix(".key")

    def start(self, command, environment=None, stop=subprocess.Popen.terminate):
        with self.log.open("a") as log:
            process = subprocess.Popen(
                list(map(str, command)),
                env={"HOME": str(self.folder)} | (environment or {}),
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        self.callback(process.wait, 30)
        self.callback(stop, process)
        return process

    def redis(self):
        """Its address. It speaks only TLS."""
        port = free_port()
        options = f"--port 0 --tls-port {port} --tls-auth-clients no --requirepass secret"
        files = ["--tls-cert-file", self.certificate, "--tls-key-file", self.key, "--save", ""]
        server = programs_folder() / "valkey-server"
        self.start([server, "--bind", "127.0.0.1", *options.split(), *files])
        return f"rediss://:secret@{HOST}:{port}?ssl_ca_certs={self.certificate}"

    def s3(self):
        """The environment that reaches it. It speaks only TLS."""
        keys = {"accessKey": "mugbook", "secretKey": "a-long-secret"}
        identity = {"name": "mugbook", "credentials": [keys], "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        (self.folder / "s3").mkdir()
        parts = ("master", "volume", "filer", "s3")
        ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
        options = ports | {
            "ip": "127.0.0.1",
            "dir": "s3",
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 16,
            "volume.max": 100,
            "volume.minFreeSpace": "1MiB",
            "filer.localSocket": "filer.sock",
            "s3": "true",
            "s3.config": "s3.json",
            "s3.cert.file": self.certificate,
            "s3.key.file": self.key,
            "s3.localSocket": "s3.sock",
            "s3.port.iceberg": 0,
        }
        # Asked to stop, it takes a quarter of a minute. Killed, it leaves these behind.
        for part in parts:
            left = Path(f"/tmp/seaweedfs-{part}-grpc-{ports[f'{part}.port.grpc']}.sock")
            self.callback(left.unlink, missing_ok=True)
        flags = [f"-{name}={value}" for name, value in options.items()]
        self.start([program("weed"), "server", *flags], stop=subprocess.Popen.kill)
        return {
            "MUGBOOK_S3_ENDPOINT": f"https://{HOST}:{ports['s3.port']}",
            "AWS_ACCESS_KEY_ID": keys["accessKey"],
            "AWS_SECRET_ACCESS_KEY": keys["secretKey"],
            "AWS_CA_BUNDLE": str(self.certificate),
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def nginx(self, *sites):
        """An address for each site, which is written as the manual's is."""
        ports = [free_port() for _ in sites]
        here = {"mugbook.example.org": HOST, "/etc/mugbook": self.folder}
        servers = "".join(
            filled_in(site, here | {"listen 443": f"listen 127.0.0.1:{port}"})
            for site, port in zip(sites, ports, strict=True)
        )
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path nginx;" for kind in kinds)
        (self.folder / "nginx.conf").write_text(
            # Only root heeds `user`, without which it looks for a group that Debian lacks.
            "user root; daemon off; master_process off; pid nginx.pid; events {}\n"
            f"http {{ access_log off; {folders}\n{servers} }}"
        )
        nginx = program("nginx").parents[1] / "sbin/nginx"
        self.start([nginx, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"])
        return [f"https://{HOST}:{port}" for port in ports]

    def prometheus(self, target, token):
        """Its address."""
        (self.folder / "mugbook-token").write_text(f"{token}\n")
        job = filled_in(manual("yaml"), {"/etc/prometheus": self.folder, "web:8000": target})
        (self.folder / "prometheus.yml").write_text(f"global: {{scrape_interval: 2s}}\n{job}")
        address = f"127.0.0.1:{free_port()}"
        self.start([program("prometheus"), f"--web.listen-address={address}"])
        return f"http://{address}"


def new_bucket(environment, name):
    """Returns a client that looks at the store as it is, apart from Mugbook's own."""
    client = boto3.client(
        "s3",
        endpoint_url=environment["MUGBOOK_S3_ENDPOINT"],
        aws_access_key_id=environment["AWS_ACCESS_KEY_ID"],
        aws_secret_access_key=environment["AWS_SECRET_ACCESS_KEY"],
        region_name=environment["AWS_DEFAULT_REGION"],
        verify=environment["AWS_CA_BUNDLE"],
        config=Config(retries={"total_max_attempts": 1}),
    )

    def made():
        with suppress(BotoCoreError, ClientError):
            return client.create_bucket(Bucket=name)

    wait_for(made)
    return client
