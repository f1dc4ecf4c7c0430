"""/docs, a TLS proxy with a prefix, and other sites' pages, in a real browser."""

import re
import ssl
import subprocess
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

from tests import harness
from tests.harness import TOKEN

NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http {
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  server {
    listen 127.0.0.1:PORT ssl; ssl_certificate site.pem; ssl_certificate_key key.pem;
    location /vets/colic/ { proxy_pass UPSTREAM/; proxy_set_header Host $http_host; }
  }
}
"""
pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture
def page(browser):
    with browser.new_page(ignore_https_errors=True) as page:
        yield page


@contextmanager
def nginx(upstream, folder):
    """Yield the service's address behind nginx, and a client that trusts its certificate."""
    if not (program := harness.tool("nginx")):
        pytest.skip("nginx is not on PATH")
    certify = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out site.pem "
        "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    port = harness.free_port()
    (folder / "nginx.conf").write_text(
        NGINX.replace("PORT", str(port)).replace("UPSTREAM", upstream)
    )
    url = f"https://127.0.0.1:{port}/vets/colic"
    trust = ssl.create_default_context(cafile=folder / "site.pem")
    with (
        harness.Server([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port) as proxy,
        httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=120) as client,
    ):
        proxy.wait_until(lambda: client.get("/health").is_success)
        yield url, client


def try_it_out(page, operation, media_type=None):
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Try it out").click()
    if media_type:
        operation.locator(".body-param-content-type select").select_option(media_type)
        expect(operation.locator("textarea")).to_have_value(re.compile(r"^\w+,"))
    with page.expect_response(lambda answer: answer.request.resource_type == "fetch") as sent:
        operation.get_by_role("button", name="Execute").click()
    operation.locator(".opblock-summary-control").click()
    return sent.value


def test_every_try_it_out_works_as_it_comes_and_leaves_the_active_version(server, page):
    def open_docs():
        page.goto(f"{server.url}/docs")
        page.get_by_role("button", name="Authorize").first.click()
        page.locator(".modal-ux input").fill(TOKEN)
        page.locator(".modal-ux button.authorize").click()
        page.locator(".modal-ux button.btn-done").click()

    open_docs()
    # A deletion has to be told what to delete.
    operations = page.locator(".opblock:not(.opblock-delete)").all()
    answers = [try_it_out(page, operation) for operation in operations]
    open_docs()
    for path in ("/predict", "/evaluate", "/train"):
        operation = page.locator(f'.opblock:has([data-path="{path}"])')
        answers.append(try_it_out(page, operation, "text/csv"))
        assert answers[-1].request.post_data.lower().startswith(("horse,", "pulse,"))
    paths = server.client.get("/openapi.json").json()["paths"]
    assert len(operations) == sum(map(len, paths.values())) - 1
    assert [(answer.url, answer.text()) for answer in answers if not answer.ok] == []
    assert server.client.get("/models").json()["active"] == "initial"


def test_the_page_docs_and_redirects_work_behind_tls_and_a_prefix(store, tmp_path, page):
    with (
        harness.colicast(store, "--root-path", "/vets/colic/") as server,
        nginx(server.url, tmp_path) as (url, client),
    ):
        answer = client.post("/predict/?explain=true", json={"pulse": 60}, follow_redirects=True)
        assert (answer.status_code, answer.url) == (200, f"{url}/predict?explain=true")
        assert "error" in client.get("/v2/models/other").json()
        assert server.client.get("/health").is_success

        loaded = []
        page.on("response", loaded.append)
        page.goto(f"{url}/", wait_until="networkidle")
        expect(page.get_by_label("Heart rate").first).to_be_visible()
        page.goto(f"{url}/docs")
        tried = try_it_out(page, page.locator('.opblock:has([data-path="/predict"])'))
        assert tried.url.startswith(f"{url}/predict")
        assert [answer.url for answer in loaded if not answer.ok] == []


def test_only_an_allowed_sites_page_can_call_the_api(store, shared_server, page):
    call = """async ([url, token]) => {
        const headers = {"Content-Type": "application/json", Authorization: `Bearer ${token}`};
        const ask = async (method, path, body) => {
            const answer = await fetch(url + path, {method, headers, body: JSON.stringify(body)});
            return [answer.status, answer.headers.has("X-Request-ID")];
        };
        return Promise.all([
            ask("POST", "/predict", {pulse: 60}),
            ask("POST", "/predict", {pulse: 600}),
            ask("PUT", "/models/active", {version: "initial"}),
        ]).catch(() => "blocked");
    }"""
    site = f"http://localhost:{shared_server.port}"
    with harness.colicast(store, "--allowed-origins", f"https://a.example, {site}/") as server:
        page.goto(f"{site}/health")
        assert page.evaluate(call, [server.url, TOKEN]) == [[200, True], [422, True], [200, True]]
        page.goto(f"{shared_server.url}/health")
        assert page.evaluate(call, [server.url, TOKEN]) == "blocked"
        unasked = server.client.post("/predict", json={}, headers={"Origin": shared_server.url})
        assert unasked.status_code == 403
        page.goto(f"{server.url}/health")
        assert page.evaluate(call, [shared_server.url, TOKEN]) == "blocked"


@pytest.mark.parametrize(
    "flags",
    [
        ("--allowed-origins", "*"),
        ("--allowed-origins", "vets.example"),
        ("--allowed-origins", "https://vets.example/app"),
        ("--root-path", "https://vets.example/colic"),
    ],
)
def test_a_setting_that_could_never_match_is_refused_at_start(cli, flags):
    assert flags[0] in cli("serve", *flags, status=2).output
