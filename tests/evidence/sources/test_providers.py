import json
from datetime import timedelta

import pytest

from evidence.sources.needs import Probe
from evidence.sources.providers import NoAnswer, ask
from tests.live import free_port
from tests.providers import Provider, vector


def probe(kind="prometheus", query="up"):
    return Probe("metrics", kind, query, timedelta(seconds=1), timedelta(minutes=5))


def silence(probe):
    with pytest.raises(NoAnswer) as caught:
        ask(probe)
    return caught.value.fault, caught.value.detail


def test_the_query_and_the_operators_credential_are_sent(provider, monkeypatch):
    monkeypatch.setenv("GLITNIR_PROVIDER_METRICS_TOKEN", "t0ken")
    provider.body = vector(0.5)
    assert ask(probe(query='up{a="&b"}')) == 0.5
    (request,) = provider.requests
    assert request.path == "/api/v1/query?query=up%7Ba%3D%22%26b%22%7D&timeout=1s"
    assert request.headers["Authorization"] == "Bearer t0ken"


@pytest.mark.parametrize(
    ("status", "body", "said"),
    [
        (200, vector(), ("no_data", "no series")),
        (200, vector("NaN"), ("no_data", "nan")),
        (200, vector("+Inf"), ("no_data", "inf")),
        (200, vector(1, 0), ("conflicting", "several series")),
        (200, vector(1, warnings=["a store is down"]), ("truncated", "warnings")),
        (200, vector("a lot"), ("unavailable", "unreadable reply")),
        (200, vector(1, status="error"), ("unavailable", "unreadable reply")),
        (200, "<html>", ("unavailable", "unreadable reply")),
        pytest.param(200, " " * 2_000_000, ("truncated", "reply too large"), id="large"),
        (503, vector(1), ("unavailable", "HTTP 503")),
    ],
)
def test_nonsense_is_never_a_number(provider, status, body, said):
    provider.status, provider.body = status, body
    assert silence(probe()) == said


def test_a_reply_that_drips_runs_into_the_deadline(provider):
    provider.drips = True
    assert silence(probe()) == ("unavailable", "timeout")


def test_a_provider_that_is_down_or_not_set_up_is_named(monkeypatch):
    assert silence(probe()) == ("unavailable", "GLITNIR_PROVIDER_METRICS_URL is not set")
    monkeypatch.setenv("GLITNIR_PROVIDER_METRICS_URL", f"http://a:secret@127.0.0.1:{free_port()}")
    assert silence(probe()) == ("unavailable", "ConnectError")


def test_a_redirect_is_not_followed(provider):
    with Provider() as elsewhere:
        provider.status, provider.headers = 302, {"Location": elsewhere.url}
        assert silence(probe()) == ("unavailable", "HTTP 302")
        assert elsewhere.requests == []


def test_json_over_http_takes_a_path_and_a_pointer(provider):
    provider.body = json.dumps({"a/b": [{"share": "0.25", "up": True}]})
    assert ask(probe("http", "/slo?days=30#/a~1b/0/share")) == 0.25
    assert provider.requests[0].path == "/slo?days=30"
    assert silence(probe("http", "/slo#/a~1b/1")) == ("no_data", "no such field")
    assert silence(probe("http", "/slo#/a~1b/0/up")) == ("unavailable", "not a number")
