import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]


def links():
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\(([^:#)]*)#?([^:)]*)\)", prose):
            yield page.name, (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    assert not [
        (page, target.name, anchor)
        for page, target, anchor in links()
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]


def test_every_page_and_picture_is_linked_to():
    pictures = {path for path in (ROOT / "docs/pictures").iterdir() if path.suffix != ".sh"}
    assert {*PAGES[1:], *pictures} - {target for _, target, _ in links()} == set()
