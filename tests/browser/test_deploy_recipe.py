"""The nginx configuration in docs/deploy.md, in front of two processes."""

import io
import os
import re
import shutil
import socket
import ssl
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import httpx
import pandas as pd
import psutil
import pytest
from bedside import PATIENTS, box, enter, expect_risk_of, go_to, visit
from playwright.sync_api import expect
from test_batch_page import downloaded, upload

from triage_models import assess

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
GUIDE = Path(__file__).parents[2] / "docs" / "deploy.md"
USER, PASSWORD = "ward", "only-for-this-test"
MARKER = "zebrafinch"
PATIENT = PATIENTS["trauma"]
CERTIFICATE = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=ward"

pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="needs nginx and openssl")


def configuration(port, processes):
    """The guide's own, with only its ports changed."""
    (text,) = re.findall(r"```nginx\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)
    ports = {"8443": f"127.0.0.1:{port}", "8501": str(processes[0].port), "8502": str(processes[1].port)}
    return re.sub("|".join(ports), lambda found: ports[found[0]], text)


@pytest.fixture
def ward(start_server, tmp_path):
    def openssl(*arguments):
        return subprocess.run(["openssl", *arguments], cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    secret = {"STREAMLIT_SERVER_COOKIE_SECRET": openssl("rand", "-hex", "32").strip()}
    processes = [start_server(env=secret) for _ in range(2)]
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    openssl(*CERTIFICATE.split(), "-addext", "subjectAltName=IP:127.0.0.1")
    (tmp_path / "users").write_text(f"{USER}:{openssl('passwd', '-6', PASSWORD)}")
    (tmp_path / "nginx.conf").write_text(configuration(port, processes))

    url, trusted = f"https://127.0.0.1:{port}", ssl.create_default_context(cafile=tmp_path / "cert.pem")
    command = [NGINX, "-p", tmp_path, "-c", "nginx.conf", "-g", "daemon off; master_process off;"]
    with (
        subprocess.Popen(command) as nginx,
        httpx.Client(base_url=url, verify=trusted, trust_env=False, timeout=60) as client,
    ):
        try:
            while not (tmp_path / "nginx.pid").exists():
                assert nginx.poll() is None, "nginx did not start"
                time.sleep(0.05)
            # nginx deletes a spooled body at once. Without the folder, spooling one fails where it can be seen.
            (tmp_path / "spool").rmdir()
            yield SimpleNamespace(url=url, client=client, processes=processes, folder=tmp_path)
        finally:
            nginx.kill()


def signed_in(new_page, ward):
    credentials = {"username": USER, "password": PASSWORD}
    return new_page(base_url=ward.url, ignore_https_errors=True, http_credentials=credentials)


def open_connections(server):
    return sum(each.status == psutil.CONN_ESTABLISHED for each in psutil.Process(server.process.pid).net_connections())


def test_all_but_the_health_check_needs_sign_in(ward, new_page):
    wrong = {"username": USER, "password": "another"}
    stranger = new_page(base_url=ward.url, ignore_https_errors=True, http_credentials=wrong)
    assert stranger.goto("/trauma").status == 401
    for path in ("/", "/_stcore/stream", "/bedside/answer", "/api/v1/assess/trauma", "/cds-services", "/media/a.csv"):
        assert ward.client.get(path).status_code == 401
    reply = ward.client.post("/api/v1/assess/trauma", json=PATIENT, auth=(USER, PASSWORD))
    assert reply.json()["risk"] == pytest.approx(assess("trauma", **PATIENT).risk, abs=1e-6)

    for process in ward.processes:
        assert ward.client.get("/_stcore/health").text == "ok"
        process.stop()
    assert ward.client.get("/_stcore/health").status_code == 502


def test_a_batch_goes_up_and_down_without_reaching_the_disk(ward, new_page):
    page, rows = signed_in(new_page, ward), 20_000
    upload(page, "id,age,pulse\n" + "".join(f"{MARKER}{row},67,118\n" for row in range(rows)))
    page.get_by_role("button", name="Download results").wait_for(timeout=90_000)
    scored = pd.read_csv(io.BytesIO(downloaded(page, "Download results")))
    assert scored["risk"].tolist() == pytest.approx(
        [assess("critical-illness", age=67, pulse=118).risk] * rows, abs=1e-6
    )
    assert f"{USER} PUT 204" in (ward.folder / "access.log").read_text()
    assert "spool" not in (ward.folder / "error.log").read_text()
    assert not [file for file in ward.folder.iterdir() if MARKER in file.read_text()]


def test_a_patient_outlives_the_process_that_held_the_session(ward, new_page):
    page = signed_in(new_page, ward)
    visit(page, "trauma", **PATIENT)
    expect_risk_of(page, "trauma", **PATIENT)
    # Only the pages that Streamlit draws open a session.
    page.get_by_role("navigation").get_by_role("link", name="Batch", exact=True).click()
    expect(page.get_by_role("button", name="Template")).to_be_visible()
    go_to(page, "Trauma mortality")
    page.wait_for_load_state("networkidle")

    # The proxy keeps no connection open but the session's WebSocket.
    (holder,) = [process for process in ward.processes if open_connections(process)]
    with page.expect_websocket():
        holder.stop()
    enter(page, pulse="135")
    expect_risk_of(page, "trauma", **PATIENT, pulse=135)
    expect(box(page, "sbp")).to_have_value(PATIENT["sbp"])

    upload(page, "age,pulse\n67,118\n")
    expect(page.get_by_role("button", name="Download results")).to_be_visible()
