import csv
import gzip
import io
import random

import pytest

from attnscope.model import AttnscopeError
from attnscope.model.pairs import read_pairs, read_pairs_or_sentences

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
    ],
)
def test_other_spellings_equal_the_clean_file(saved, name, text, notes):
    file = read_pairs(saved(text, name))
    assert (file.pairs, len(file.notes)) == (PAIRS, notes)
    assert read_pairs_or_sentences(saved(text, name)) == (PAIRS, file.notes)


def test_parallel_files(saved):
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
    ],
)
def test_a_bad_file_is_refused_with_the_line_and_the_cause(saved, content, message):
    with pytest.raises(AttnscopeError, match=message):
        read_pairs(saved(content))


def test_plain_sentences_keep_their_commas_and_quotes(saved):
    sentences = ["Yes, please.", '"Go," he said.', "July 20, 1969"]
    assert read_pairs_or_sentences(saved("\r\n\r\n".join(sentences), "a.txt"))[0] == sentences
    lines, notes = read_pairs_or_sentences(saved(table([each] for each in ["Sentence", *sentences]), "a.csv"))
    assert lines == sentences and "header" in notes[0]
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
