import codecs
import os
import sys

import pytest

from grundy.core.errors import BadInput
from grundy.notation.text import lines_of, read_lines, read_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "text", ["1", "é", "3×4\n", "a à\n“€” b…\n", "x y\n" * 9999 + "ü"], ids=len
)
def test_files_read_as_they_were_written(write, text, encoding):
    name = write("t.txt", text.replace("\n", "\r\n").encode(encoding))
    assert read_text(name) == text
    assert list(read_lines(name)) == text.splitlines()


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_line_of_stdin_comes_as_it_arrives(monkeypatch, encoding):
    encoder = codecs.getincrementalencoder(encoding)()
    ours, theirs = os.pipe()
    os.set_blocking(ours, False)  # reading too far ahead fails, and does not hang
    with open(ours) as stdin, open(theirs, "wb", 0) as sender:
        monkeypatch.setattr(sys, "stdin", stdin)
        lines = read_lines("-")
        for line in "1", "3×4", "café à":
            sender.write(encoder.encode(line + "\r\n"))
            assert next(lines) == line
        lines.close()


def test_a_stray_nul_is_named(write):
    with pytest.raises(BadInput, match="line 2 has a NUL"):
        read_text(write("t.csv", "a,b\nb,c\0\nc,d\n"))


def test_lines_of_is_split():
    text = "ab\n\nc" * 50_000 + "\n"
    assert list(lines_of(text)) == text.split("\n")


def test_a_batch_from_a_spreadsheet(cli, write):
    content = 'sep=;\n3;5\n;\n"4","7"\n```\n4\t8\n'
    result = cli(f"solve wythoff --of outcomes --batch {write('b.csv', content)}")
    assert [line[0] for line in result.out.splitlines()] == [*"PPN"]
