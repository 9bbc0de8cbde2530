"""The docs' examples run, and their links and flags exist."""

import re

import pytest

from shrinkdash.cli import main
from shrinkdash.common.app_files import APP_ROOT

PAGES = [APP_ROOT / "README.md", *sorted((APP_ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_python_examples_give_what_they_suggest(monkeypatch):
    monkeypatch.chdir(APP_ROOT)
    names = {}
    for page in ("README.md", "docs/usage.md"):
        for example in re.findall(r"```python\n(.*?)```", (APP_ROOT / page).read_text(encoding="utf-8"), re.DOTALL):
            exec(example, names)
    assert names["selected"].tolist() == [1000, 1001]
    assert f"{names['listed']:,}".encode() in names["page"]
    assert names["table"]["horseshoe_selected"].sum() == names["size"]


def test_documented_flags_exist(capsys):
    for command in ("fit", "compare"):
        with pytest.raises(SystemExit):
            main([command, "--help"])
    text = "".join(
        (APP_ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
        for name in ("usage", "results", "saved", "genes")
    )
    assert set(re.findall(r"`(--[a-z-]*[a-z])", text)) <= set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
