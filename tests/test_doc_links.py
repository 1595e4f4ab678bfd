"""Every link in the documentation leads to a file of this repository, and to a heading that the file has."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PATTERNS = "*.md", "docs/**/*.md", "benchmarks/**/*.md", "examples/**/*.md", "editors/*/*.md"
PAGES = sorted(page for pattern in PATTERNS for page in ROOT.glob(pattern))


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    for block in parse(page):
        for token in block.children or []:
            if token.type == "link_open":
                yield token.attrs["href"]
            elif token.type == "image":
                yield token.attrs["src"]


def anchors(page):
    """Return the anchors that GitHub gives the page's headings."""
    tokens = parse(page)
    headings = [tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for link in links(page):
        url = urlsplit(link)
        if url.scheme:
            continue
        target = page.parent / unquote(url.path) if url.path else page
        if not target.exists() or (url.fragment and unquote(url.fragment) not in anchors(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_no_link_is_broken(page):
    assert broken_links(page) == []


def test_the_readme_links_every_page_of_the_manual():
    manual = {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} | {"CHANGELOG.md"}
    assert manual <= set(links(ROOT / "README.md"))


def test_missing_files_and_headings_are_noticed(tmp_path):
    (tmp_path / "other.md").write_text("# Does `it` work?\n\n```toml\n# Not a heading\n```\n")
    page = tmp_path / "page.md"
    page.write_text(
        "# Top\n\n[a](#top) [b](other.md#does-it-work) [c](https://example.invalid/x.md) `[d](code.md)`\n\n"
        "[e](gone.md) ![f](gone.png) [g](#bottom)\n\n| h |\n|---|\n| [i](other.md#not-a-heading) |\n"
    )
    assert broken_links(page) == ["gone.md", "gone.png", "#bottom", "other.md#not-a-heading"]
