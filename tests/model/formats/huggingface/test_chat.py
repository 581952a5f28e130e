"""Chat templates, against transformers' own rendering and generate."""

import io
import json

import pytest
import torch
from small_models import write_chat_model

from attnscope.model import AttnscopeError, decode, explain, load, open_run
from attnscope.model.checkpoint.opening import opening_options
from attnscope.model.formats.huggingface import chat_template
from attnscope.visualizer.cli.entry import main

TEXT = "the cat sat\non the mat"


def asking(text):
    return [{"role": "user", "content": text}]


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    model, tokenizer = write_chat_model(folder := tmp_path_factory.mktemp("chat"))
    return load(folder, "cpu"), model, tokenizer


@pytest.mark.parametrize("text", [TEXT, "  be brief ", "{{ 1 + 1 }} 猫 </s>"])
def test_the_same_as_transformers(chat, text):
    checkpoint, model, tokenizer = chat
    given = tokenizer.apply_chat_template(asking(text), add_generation_prompt=True, return_tensors="pt")
    run = decode(checkpoint, text, chat=True, max_steps=5)
    assert [*run.lead, *(each.token for each in run.path)] == model.generate(**given, max_new_tokens=5)[0].tolist()
    assert run.lead.count(tokenizer.bos_token_id) == 1 and run.typed == text
    (start, head), (tail, stop) = run.source.template
    assert (start, stop) == (0, len(run.lead)) and tokenizer.decode(run.lead[head:tail]) == text.strip()
    assert list(decode(checkpoint, text, max_steps=1).lead) == tokenizer(text).input_ids


@pytest.mark.parametrize("gap", ["", " "])
def test_a_target_is_the_answer_as_the_template_writes_it(tmp_path, gap):
    template = "user: {{ messages[0].content }}<|assistant|>{% if messages[1] %}GAP{{ messages[1].content }}{% endif %}"
    model, tokenizer = write_chat_model(tmp_path, template.replace("GAP", gap))
    run = decode(load(tmp_path, "cpu"), TEXT, chat=True, target="dog ran")
    ids = tokenizer.apply_chat_template([*asking(TEXT), {"role": "assistant", "content": "dog ran"}])["input_ids"]
    assert [*run.lead, *(each.token for each in run.path)] == ids
    with torch.no_grad():
        expected = model(torch.tensor([ids])).logits[0, -2].log_softmax(-1)[ids[-1]]
    assert run.path[-1].log_probability == pytest.approx(float(expected), abs=1e-4)


def test_saving_and_explaining(chat, tmp_path):
    run = decode(chat[0], TEXT, chat=True, max_steps=2)
    run.save(path := tmp_path / "chat.attnrun")
    opened = open_run(path)
    assert opened.settings.chat and opened.source == run.source
    assert chat[0].reads_alike(opened.source, opened.settings)
    assert len(explain(run, method="gradient")["steps"][0]["source"]) == len(run.lead)


def test_the_command_line_takes_lines_from_standard_input(chat, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.replace("\n", "\r\n").encode() + b"\r\n")))
    assert main(["decode", "-", "-c", chat[0].name, "--chat", "--max-steps", "1", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["source_tokens"] == list(decode(chat[0], TEXT, chat=True, max_steps=1).source.labels)


@pytest.mark.parametrize(
    ("template", "message"),
    [
        (None, "has no chat template"),
        ("{% for %}", "template of .* failed"),
        ("{{ raise_exception('Give a system message') }}", "failed: Give a system message"),
        ("{{ messages.__class__.__mro__ }}", "failed: .*unsafe"),
        ("{% if false %}{% endif %}", "gave 0 characters"),
        ("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", "didn't finish"),
    ],
)
def test_a_missing_or_broken_template(tmp_path, monkeypatch, template, message):
    monkeypatch.setattr(chat_template, "MOST_SECONDS", 0.1)
    write_chat_model(tmp_path, template)
    checkpoint = load(tmp_path, "cpu")
    with pytest.raises(AttnscopeError, match=message):
        decode(checkpoint, TEXT, chat=True)
    assert opening_options(checkpoint, {}) == {} and decode(checkpoint, TEXT, max_steps=1).path
