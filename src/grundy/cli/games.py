import json
import shutil
import textwrap

import click

from grundy.notation.catalogue import CATALOGUE, FAMILIES


@click.command("games")
@click.option("--json", "as_json", is_flag=True, help="Answer in JSON.")
def command(as_json: bool) -> None:
    """List the games, and the ways to write others."""
    rows = [(e.name + e.parameter, e.example, e.rule) for e in CATALOGUE.values()] + FAMILIES
    if as_json:
        keys = "name", "example", "rule"
        click.echo(json.dumps({"games": [dict(zip(keys, row, strict=True)) for row in rows]}))
        return
    margin = max(len(name) for name, _, _ in rows) + 2
    width = max(shutil.get_terminal_size((120, 24)).columns, margin + 20)
    for name, example, rule in rows:
        position = example.partition(" ")[2].replace(" ", "\0")
        lines = textwrap.wrap(f"{rule} Position:\0{position}", width - margin)
        click.echo(name.ljust(margin) + f"\n{'':{margin}}".join(lines).replace("\0", " "))
