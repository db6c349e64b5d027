"""Every example in the README and the docs runs, and prints what it shows."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def statuses_for(shown):
    """An example may fail only where the page shows that it does."""
    if re.search(r'the guess differs|"agrees": false', shown):
        return {1}
    ends_in_error = re.search(r"^grundy: .*\n\Z|^error: ", shown, re.MULTILINE)
    return {2, 3} if ends_in_error else {0}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, cli, write):
    """A block with a title is a file for the later blocks. `...` stands for any text."""
    text, names = page.read_text(encoding="utf-8"), {}
    for language, title, body in BLOCK.findall(text):
        if title:
            write(title, body)
        elif language == "python":
            examples = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            result = runner.run(examples, clear_globs=False)
            assert result.attempted and not result.failed
            names = examples.globs
        elif language == "console":
            for command, shown in re.findall(
                r"^\$ grundy (.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE
            ):
                result = cli("", *shlex.split(command))
                printed = result.out + result.err
                assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), (
                    printed
                )
                assert result.status in statuses_for(shown), command
    for link in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", text):
        assert (page.parent / link).exists(), link
