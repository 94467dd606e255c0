"""Installed outside the checkout, the package serves and scores from any folder."""

import os
import socket
import subprocess
import sys
import sysconfig
import time
import venv
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module", params=["wheel", "git"])
def command(request, tmp_path_factory):
    """`triage-models` in an environment of its own. Only the libraries are borrowed from this one."""
    home = tmp_path_factory.mktemp(request.param)
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        run(*PIP, "wheel", "--no-deps", "--wheel-dir", home, ROOT)
        (source,) = home.glob("*.whl")
    venv.create(home / "env")
    python = home / "env" / "bin" / "python"
    run(*PIP, "--python", python, "install", "--no-deps", source)
    packages = Path(run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip())
    # A path in a .pth file is not searched for further .pth files, so the checkout's editable install stays out.
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    found = run(python, "-c", "from triage_models.paths import ASSETS; print(ASSETS)", cwd=home)
    assert found.startswith(str(packages))
    return python.with_name("triage-models")


def test_batch_works_from_any_folder(command, tmp_path):
    (tmp_path / "ward.csv").write_text("age,BP,icd10,complaint\n67,84/50,S06.5,fall\n")
    header, row = run(command, "batch", "trauma", "ward.csv", cwd=tmp_path).splitlines()
    assert "risk" in header
    assert "Intracranial injury" in row


def test_serve_works_from_any_folder(command, tmp_path, new_page):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    server = subprocess.Popen([command, "serve", "--port", str(port)], cwd=tmp_path, start_new_session=True)
    try:
        for _ in range(600):
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        answer = httpx.post(f"{url}/api/v1/assess/bs-ewm", json={"age": 70, "crp": 90}, timeout=60)
        assert 0 < answer.json()["risk"] < 1
        page = new_page(base_url=url)
        page.goto("/bs-ewm")
        for name, value in {"age": "70", "crp": "90"}.items():
            page.locator(f"#field-{name}").fill(value)
            page.keyboard.press("Enter")
        page.get_by_role("status").filter(has_text=answer.json()["sentence"]).wait_for()
    finally:
        os.killpg(server.pid, 15)
        server.wait()
