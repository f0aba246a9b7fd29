import socket
from datetime import timedelta
from mailbox import Maildir

from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Mailbox
from django.utils import timezone

from accounts.acts import Act
from accounts.models import User
from analytics.events import RunStarted
from analytics.operations import nightly
from hosting.local import processes
from tests.support.drivers import DepartmentDriver
from tests.support.installation import wait_for


def test_a_real_worker_mails_its_administrators_alone_about_a_run_that_was_killed(
    start_processes, monkeypatch, tmp_path
):
    dept, other = DepartmentDriver(), DepartmentDriver()
    for user in (dept.user("administrator"), dept.user("analyst"), other.user("administrator")):
        User.objects.filter(id=user.id).update(email=f"{user.username}@example.org")
    began = timezone.now() - timedelta(days=1)
    Act(dept.department, None, began).create(RunStarted(night=began.date()))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    monkeypatch.setenv("EMAIL_URL", f"smtp://127.0.0.1:{port}")
    server = Controller(Mailbox(tmp_path / "mail"), hostname="127.0.0.1", port=port)
    server.start()
    try:
        with start_processes(processes.job_worker()):
            nightly.request_run(dept.system)
            (mail,) = wait_for(lambda: list(Maildir(tmp_path / "mail")))
    finally:
        server.stop()
    assert mail["X-RcptTo"] == f"{dept.slug}-administrator@example.org"
    assert mail["Subject"] == f"Mugbook: the nightly run of {dept.slug} failed"
    assert "It was interrupted." in mail.get_payload()
