import csv
import gzip
import io
import json
import random

import pytest

from attnscope.model import AttnscopeError
from attnscope.model.training.pairs.reader import read_pairs, read_pairs_or_sentences
from attnscope.visualizer.style.remarks import worded

PAIRS = [
    ("Good morning.", "Guten Morgen."),
    ("Yes, please.", "Ja, bitte."),
    ('"Go," he said.', '"Geh", sagte er.'),
    ('He said "no" twice.', 'Er sagte zweimal "nein".'),
    ("I am tired; go home.", "Ich bin müde; geh heim."),
    ("我爱你。", "I love you."),
]
CLEAN = "".join(f"{source}\t{target}\n" for source, target in PAIRS)


def table(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(content, name="pairs.tsv"):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "text", "notes"),
    [
        ("a.tsv", CLEAN, 0),
        ("a.tsv.gz", CLEAN, 0),
        ("a.tsv", "\ufeff" + CLEAN, 0),
        ("a.tsv", CLEAN.replace("\n", "\r\n"), 0),
        ("a.tsv", CLEAN.replace("\n", "\r").rstrip(), 0),
        ("a.tsv", "\n" + CLEAN.replace("\n", "\n\t\n\n"), 0),
        ("a.tsv", CLEAN.replace("Good ", "Good\xa0"), 0),
        ("a.txt", CLEAN.replace("\n", "\tCC-BY 2.0 (France) Attribution: tatoeba.org #1\n"), 0),
        ("a.tsv", "English\tGerman\n" + CLEAN, 1),
        ("a.tsv", "My sentences\n\nSource text\tTarget text\n" + CLEAN, 2),
        ("a.tsv", table(PAIRS, "\t"), 0),
        ("a.csv", table(PAIRS), 0),
        ("a.csv.gz", "\ufeff" + table(PAIRS, ";"), 0),
        ("a.csv", table(PAIRS, quoting=csv.QUOTE_ALL), 0),
        ("a.csv", "sep=;\r\n" + table(PAIRS, ";"), 1),
        ("a.csv", table([("Title", ""), *PAIRS, ("", "")]), 1),
        ("a.csv", table([("id", "target", "source"), *((n, b, a) for n, (a, b) in enumerate(PAIRS))]), 1),
        ("a.csv", table([("en", "de", "source"), *((a, b, "tatoeba") for a, b in PAIRS)]), 1),
        ("a.csv", table([("source", "en", "de"), *((f"Book {n}, ch. 1", *pair) for n, pair in enumerate(PAIRS))]), 1),
        ("a.csv", table([("source", "text", "translation"), *(("my notes", *pair) for pair in PAIRS)]), 1),
        ("a.csv", table([("src", "tgt", "src_text", "tgt_text"), *(("en", "de", *pair) for pair in PAIRS)]), 1),
        ("a.csv", table([("completion", "prompt"), *((b, a) for a, b in PAIRS)]), 1),
        ("a.csv", table([("Englisch", "Übersetzung"), *PAIRS], ";"), 1),
        ("a.csv", table([("before", "after"), *PAIRS]), 1),
        ("a.csv", table([("", "lhs_0", "rhs_0"), *((n, *pair) for n, pair in enumerate(PAIRS))]), 1),
        ("a.tsv", "".join(f"wmt\tdoc-{n}\t{a}\t{b}\t0.{n}\n" for n, (a, b) in enumerate(PAIRS)), 0),
        *(("a.txt", CLEAN.replace("\t", each), 0) for each in (" ||| ", "|||", " | ", " => ", " -> ")),
        ("a.jsonl", "".join(json.dumps({"translation": {"en": a, "de": b}}) + "\n" for a, b in PAIRS), 0),
        ("a.jsonl.gz", "\r\n".join(json.dumps({"id": 7, "output": b, "input": a}) for a, b in PAIRS), 0),
        ("a.txt", "\n".join(json.dumps({"x": a, "y": b}) for a, b in PAIRS), 0),
        ("a.json", json.dumps([{"source": a, "target": b} for a, b in PAIRS], indent=2), 0),
        ("a.json", json.dumps(PAIRS), 0),
    ],
)
def test_other_spellings_equal_the_clean_file(saved, name, text, notes):
    file = read_pairs(saved(text, name))
    assert (file.pairs, len(file.notes)) == (PAIRS, notes + 1)
    assert worded(file.notes[-1]).endswith("The first is “Good morning.” → “Guten Morgen.”.")
    assert read_pairs_or_sentences(saved(text, name)) == (PAIRS, file.notes)


def test_columns_are_named_and_can_be_chosen(saved):
    path = saved(table([("en", "fr", "de"), *((a, f"Oui {n}.", b) for n, (a, b) in enumerate(PAIRS))]), "a.csv")
    assert "from “en” to “fr”" in worded(read_pairs(path).notes[-1])
    assert read_pairs(path, columns=["EN", "de"]).pairs == read_pairs(path, columns=["1", "3"]).pairs == PAIRS
    with pytest.raises(AttnscopeError, match=r"no column “es”\. It has: en, fr, de"):
        read_pairs(path, columns=["en", "es"])
    records = [{"instruction": f"Do task {n}.", "input": a, "output": b} for n, (a, b) in enumerate(PAIRS)]
    with pytest.raises(AttnscopeError, match="columns instruction, input, output, and it isn't clear"):
        read_pairs(path := saved(json.dumps(records), "a.json"))
    assert read_pairs(path, columns=["input", "output"]).pairs == PAIRS


@pytest.mark.parametrize("suffix", [".xlsx", ".XLS", ".ods", ".docx", ".parquet", ".tmx", ".zip"])
def test_another_format_is_named(saved, suffix):
    with pytest.raises(AttnscopeError, match=f"in the {suffix.lower()} format\\. (Save|Export|Unpack)"):
        read_pairs_or_sentences(saved(b"PK\x03\x04\xff", "a" + suffix))


def test_parallel_files(saved):
    with pytest.raises(AttnscopeError, match="is a table"):
        read_pairs(saved(CLEAN, "train.tsv"), saved(CLEAN, "dev.tsv"))
    sources, targets = zip(*PAIRS)
    assert (
        read_pairs(saved("\ufeff" + "\r\n".join(sources), "a.en"), saved("\n".join(targets), "a.de.gz")).pairs == PAIRS
    )
    with pytest.raises(AttnscopeError, match=r"has 6 lines .* has 5"):
        read_pairs(saved("\n".join(sources), "a.en"), saved("\n".join(targets[1:]), "a.de"))
    with pytest.raises(AttnscopeError, match=r"a\.de, line 2: this line is blank"):
        read_pairs(saved("a\nb\nc", "a.en"), saved("a\n\nc", "a.de"))


def test_a_first_row_of_sentences_is_never_a_header(saved):
    assert read_pairs(saved("English?\tEnglisch?\n" + CLEAN)).pairs[0] == ("English?", "Englisch?")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "Alone\n", "line 7: no target"),
        (CLEAN + "\tAllein\n", "line 7: no source"),
        (CLEAN + "a\tb\tc\n", "line 7: 3 fields instead of 2"),
        ("# Exported\n# by me\n" + CLEAN, "line 2: one field, as on line 1"),
        ('a,b\nc,d\n"e"f,g\n', "line 3: .*quotation marks"),
        ("a\tb\nmüde\tc\n".encode("latin-1"), "line 2: this is not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("", "holds no pairs"),
        ("Yes, I know.\nNo, thanks.\n", "commas look like those of sentences"),
        ('{"en": "a", "de": "b"}\n{"en": "c"}\n', "line 2: no target. Each record needs “de”"),
        ('{"en": "a", "de": "b"}\n\n{"en": c}\n', "line 3: this is not JSON"),
        ('{"en": "a", "de": "\\ud800"}\n', "line 1: this is not JSON"),
    ],
)
def test_a_bad_file_is_refused_with_the_line_and_the_cause(saved, content, message):
    with pytest.raises(AttnscopeError, match=message):
        read_pairs(saved(content))


def test_plain_sentences_keep_their_commas_and_quotes(saved):
    sentences = ["Yes, please.", '"Go," he said.', "July 20, 1969"]
    assert read_pairs_or_sentences(saved("\r\n\r\n".join(sentences), "a.txt"))[0] == sentences
    lines, notes = read_pairs_or_sentences(saved(table([each] for each in ["Sentence", *sentences]), "a.csv"))
    assert lines == sentences and "header" in worded(notes[0])
    assert read_pairs_or_sentences(saved("\n".join(json.dumps({"text": each}) for each in sentences)))[0] == sentences
    with pytest.raises(AttnscopeError, match="no sentences"):
        read_pairs_or_sentences(saved("\n", "a.txt"))


def test_random_tables_come_back_as_they_were_written(saved):
    generator = random.Random(0)
    words = ["cat", "müde", "猫", "3", "a,", "b;", '"hi"', "it's", "=1", "?"]
    for _ in range(300):
        pairs = [
            tuple("Oh " + " ".join(generator.choices(words, k=generator.randint(1, 4))) for _ in range(2))
            for _ in range(generator.randint(1, 12))
        ]
        delimiter = generator.choice("\t,;")
        text = table([("source", "target"), *pairs], delimiter, lineterminator=generator.choice(["\n", "\r\n"]))
        assert read_pairs(saved(text, "a.csv")).pairs == pairs, text


def test_damaged_files_give_pairs_or_a_message(saved):
    generator, outcomes = random.Random(1), set()
    for _ in range(600):
        data = bytearray(generator.choice([CLEAN, table(PAIRS), table(PAIRS, ";")]).encode())
        for _ in range(generator.randint(1, 5)):
            place = generator.randrange(len(data) + 1)
            data[place : place + generator.choice([0, 1, 40])] = generator.choice(
                [*b'\t \n \r " , ; \0'.split(b" "), b""]
            )
        path = saved(bytes(data), generator.choice(["a.csv", "a.tsv"]))
        try:
            lines, _ = read_pairs_or_sentences(path)
            assert lines and all(line and all(line) for line in lines)
            outcomes.add("read")
        except AttnscopeError as error:
            assert path.name in str(error)
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_a_stray_tab_does_not_outvote_the_separator(saved):
    path = saved("Good\tmorning. ||| Guten Morgen.\nYes. ||| Ja.\n", "a.txt")
    assert read_pairs(path).pairs == [("Good morning.", "Guten Morgen."), ("Yes.", "Ja.")]


def test_a_corpus_name_is_not_taken_for_the_missing_language(saved):
    with pytest.raises(AttnscopeError, match="isn't clear which two"):
        read_pairs(saved(table([("de", "source"), *((b, "tatoeba") for _, b in PAIRS)]), "a.csv"))


def test_a_first_record_without_its_source_is_named_as_that(saved):
    with pytest.raises(AttnscopeError, match="line 1: no source"):
        read_pairs(saved('{"de": "Ja."}\n{"en": "No.", "de": "Nein."}\n', "a.jsonl"))
