"""For MkDocs: the README is the site's first page, and linked source files come along as text."""

import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).parent.parent
OUTSIDE = re.compile(r"\]\(\.\./\.\./([^)]+)\)")


def on_files(files, config):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    files.append(File.generated(config, "index.md", content=readme.replace("](docs/", "](")))
    pages = files.documentation_pages()
    for name in {name for page in pages for name in OUTSIDE.findall(page.content_string)}:
        paths = sorted((ROOT / name).glob("*.py")) or [ROOT / name]
        text = "\n\n".join(path.read_text(encoding="utf-8") for path in paths)
        files.append(File.generated(config, f"source/{name}.txt", content=text))


def on_page_markdown(markdown, **_):
    return OUTSIDE.sub(r"](../source/\1.txt)", markdown)
