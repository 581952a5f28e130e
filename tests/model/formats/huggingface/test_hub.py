"""Downloads, against a stand-in for the Hub on this machine."""

import contextlib
import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest
import torch
from huggingface_hub import constants

from attnscope.model import AttnscopeError, load
from attnscope.model.formats.huggingface import hub
from attnscope.model.formats.huggingface.sources import needs_network

NAME = "somebody/tiny"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        if self.server.refusals:
            self.send_response(self.server.refusals.pop())
            self.send_header("Retry-After", "0")
            self.send_header("Content-Length", "0")
            self.end_headers()
            return b""
        path = self.server.folder / self.path.rpartition("/")[2]
        known = self.path.startswith(f"/{NAME}/resolve/")
        found = known and path.is_file()
        body = path.read_bytes() if found else b""
        self.send_response(200 if found else 404)
        if not found and path.name != "added_tokens.json":  # mirrors leave the reason out
            self.send_header("X-Error-Code", "EntryNotFound" if known else "RepoNotFound")
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        if "/resolve/" in self.path:
            self.server.sent.append(self.path.rpartition("/")[2])
        with contextlib.suppress(ConnectionError):  # a cancelled download hangs up
            self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tiny, tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.folder, server.sent = tiny("gpt2", {"no_repeat_ngram_size": 2}, vocab_size=20_000), []
    server.refusals = []
    address = f"http://127.0.0.1:{server.server_port}"
    # The library read the variables when it was imported, so this process needs its constants changed too.
    for name, value in {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path / "cache")}.items():
        monkeypatch.setenv(name, value)
        monkeypatch.setattr(constants, name.removeprefix("HF_") if name == "HF_ENDPOINT" else name, value)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}")
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    stop(server)


def stop(server):
    server.shutdown()
    server.server_close()


def test_progress_and_then_no_network(server, capfd):
    reports = []
    assert not hub.is_cached(NAME)
    capfd.readouterr()
    hub.fetch(NAME, lambda done, total: reports.append((done, total)))
    total = sum(path.stat().st_size for path in server.folder.iterdir() if path.name != "config.json")
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == ((0, total), (total, total))
    assert any(0.3 < done / total < 0.7 for done, _ in reports)
    stop(server)
    assert hub.is_cached(NAME)
    assert load(NAME, "cpu").defaults == {"no_repeat_ngram": 2}
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("kind", [ValueError, ConnectionError])
def test_cancel_and_try_again(server, capfd, kind):
    cancel = kind("stop")

    def progress(done, total):
        if done > total / 2:
            raise cancel

    with pytest.raises(kind) as raised:
        hub.fetch(NAME, progress)
    assert raised.value is cancel
    assert not hub.is_cached(NAME)
    assert load(NAME, "cpu").traits.decoder_only
    assert f"Downloading {NAME}: 100%" in capfd.readouterr().err


def test_a_timeout_that_stands_for_never(server, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 10**10)
    assert (hub.fetch(NAME, lambda *_: None) / "model.safetensors").is_file()
    assert constants.HF_HUB_ETAG_TIMEOUT == 10**10


def test_shards(server, oracle_of):
    model = oracle_of(server.folder)
    (server.folder / "model.safetensors").unlink()
    model.save_pretrained(server.folder, max_shard_size="50KB")
    assert load(NAME, "cpu").model.embedding(ids := torch.tensor([19_999])).equal(model.transformer.wte(ids))


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"model_type": "theirs", "auto_map": {"AutoConfig": "code.Config"}}, AttnscopeError, "never runs"),
        ({"model_type": "opt", "hidden_size": 12_288, "ffn_dim": 10**6}, AttnscopeError, "needs .* GB"),
        ({"model_type": "bert"}, AttnscopeError, "nothing to decode"),
        ({"n_embd": 12_288, "n_inner": 10**6, "n_layer": 96}, AttnscopeError, "needs .* GB.*only .*B of memory"),
    ],
)
def test_refused_before_the_weights_are_fetched(server, options, kind, message):
    path = server.folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | options))
    with pytest.raises(kind, match=message):
        hub.fetch(NAME)
    assert server.sent == ["config.json"]


def test_a_lora_fetches_its_base_and_a_bare_model_only_a_tokenizer(server, oracle_of, tmp_path):
    import peft

    shutil.copytree(server.folder, bare := tmp_path / "out" / "bare", ignore=shutil.ignore_patterns("tokenizer*"))
    assert needs_network(bare, NAME)
    assert load(bare, "cpu", tokenizer=NAME).read("the cat").ids
    assert "model.safetensors" not in server.sent

    model = peft.get_peft_model(oracle_of(server.folder), peft.LoraConfig(fan_in_fan_out=True))
    model.save_pretrained(lora := tmp_path / "out" / "lora")
    config = lora / "adapter_config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"base_model_name_or_path": NAME}))
    assert needs_network(lora)
    assert load(lora, "cpu").traits.engine
    stop(server)
    assert not needs_network(lora) and not needs_network(bare, NAME)


def test_a_busy_hub_is_asked_again(server):
    server.refusals = [429, 503, 429]
    assert (hub.fetch(NAME, lambda *_: None) / "model.safetensors").exists()


@pytest.mark.parametrize(
    ("status", "advice"),
    [(429, "too many requests.*Wait"), (401, "token may have expired"), (403, "refused"), (500, "Try again")],
)
def test_each_refusal_gets_its_own_advice(server, status, advice):
    server.refusals = [status] * 50
    with pytest.raises(AttnscopeError, match=advice):
        hub.fetch(NAME, lambda *_: None)


def test_a_download_that_ends_late_leaves_the_next_one_interruptible():
    usual, (old, new) = constants.DOWNLOAD_CHUNK_SIZE, (hub._library.quiet_and_interruptible() for _ in range(2))
    old.__enter__()
    with new:
        old.__exit__(None, None, None)
        assert constants.HF_HUB_DISABLE_XET and usual > constants.DOWNLOAD_CHUNK_SIZE
    assert usual == constants.DOWNLOAD_CHUNK_SIZE


class Socks(BaseRequestHandler):
    """A SOCKS 5 proxy that reaches nothing but the stand-in for the Hub."""

    def handle(self):
        for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
            self.request.recv(300)
            self.request.sendall(answer)
        self.server.used = True
        Hub(self.request, self.client_address, self.server.hub)


@pytest.mark.parametrize(("scheme", "printed"), [("socks5", "fetched"), ("socks", "must begin with")])
def test_a_socks_proxy(server, scheme, printed):
    with ThreadingTCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.hub, proxy.used = server, False
        threading.Thread(target=proxy.serve_forever, args=(0.01,)).start()
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        result = fetch_in_a_process(environment | {"ALL_PROXY": f"{scheme}://127.0.0.1:{proxy.server_address[1]}"})
        proxy.shutdown()
    assert printed in result.stdout
    assert proxy.used == (scheme == "socks5")


def test_unknown_model(server):
    with pytest.raises(AttnscopeError, match="neither a folder nor a public model"):
        hub.fetch("somebody/else")


def fetch_in_a_process(environment):
    script = f"""
import sys
from attnscope.model import AttnscopeError
from attnscope.model.formats.huggingface import hub
from attnscope.model.formats.huggingface.sources import needs_network
try:
    print(hub.fetch({NAME!r}, lambda *_: None) and "fetched")
except AttnscopeError as error:
    print("torch" in sys.modules, error)
"""
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=environment, timeout=60)


def test_no_network_is_one_message_and_needs_no_torch(server):
    stop(server)
    result = fetch_in_a_process(os.environ)
    assert result.stdout.startswith(f"False Can't download {NAME}. Check the network connection.")
    assert result.stderr == ""
    assert "HF_HUB_OFFLINE is set" in fetch_in_a_process(os.environ | {"HF_HUB_OFFLINE": "1"}).stdout
