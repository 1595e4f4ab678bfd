"""Add a tidy, a tangled and a thrice as tangled method to each class of a repository, and see who objects.

The editor is the real language server. The gate is `bugcast.check`, given all the edited classes as one change, as no
verdict depends on the other files of a change.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import bugcast

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from lsp_client import Client

NAME = "addedForTheBenchmark"
MOST_CLASSES = 100

TIDY = f"""
    private int {NAME}(int width, int margin) {{
        int inner = width - 2 * margin;
        return Math.max(inner, 0);
    }}
"""
BLOCK = """
        for (String key# : keys) {
            if (key# != null && counts.containsKey(key#)) {
                while (total < limit) {
                    try {
                        total += Integer.parseInt(key#.trim()) > # ? counts.remove(key#) : 1;
                    } catch (RuntimeException error) {
                        total--;
                    }
                }
            } else {
                total = 0;
            }
        }"""


def tangled(blocks: int) -> str:
    parameters = "java.util.List<String> keys, java.util.Map<String, Integer> counts, int limit"
    body = "".join(BLOCK.replace("#", str(number)) for number in range(blocks))
    return f"\n    private int {NAME}({parameters}) {{\n        int total = 0;{body}\n        return total;\n    }}\n"


ADDITIONS = {
    "4 lines, no branch": TIDY,
    "69 lines, cognitive complexity 80": tangled(5),
    "that tangle three times over": tangled(15),
}


def with_method(text: str, method: str) -> str:
    before_last_brace, brace, rest = text.rpartition("}")
    return before_last_brace + method + brace + rest


def classes_of(clone: Path) -> dict[str, str]:
    """Return the texts of ranked classes, spread evenly over the repository."""
    paths = sorted(item.path for item in bugcast.rank(clone).items)
    texts = {path: (clone / path).read_text(errors="replace") for path in paths}
    classes = [path for path in paths if f"class {Path(path).stem}" in texts[path] and texts[path].rstrip()[-1] == "}"]
    step = max(len(classes) // MOST_CLASSES, 1)
    return {path: texts[path] for path in classes[::step][:MOST_CLASSES]}


def count_warned(editor: Client, clone: Path, texts: dict[str, str]) -> int:
    warned = 0
    for path, text in texts.items():
        uri = (clone / path).as_uri()
        editor.open(uri, text)
        warned += any(NAME in diagnostic["data"]["name"] for diagnostic in editor.settled(uri))
        editor.notify("textDocument/didClose", textDocument={"uri": uri})
        editor.diagnostics(uri)
    return warned


def benchmark(name: str, clone: Path) -> None:
    classes = classes_of(clone)
    editor = Client([clone])
    for label, method in ADDITIONS.items():
        texts = {path: with_method(text, method) for path, text in classes.items()}
        warned = count_warned(editor, clone, texts)
        for path, text in texts.items():
            (clone / path).write_text(text)
        added = [method for method in bugcast.check(clone, fail_on="high").methods if NAME in method.name]
        subprocess.run(["git", "checkout", "--quiet", "."], cwd=clone, check=True)
        high, stopped = sum(method.band == "high" for method in added), sum(method.fails for method in added)
        print(f"| {name} | {label} | {len(classes)} | {high} | {warned} | {stopped} |", flush=True)
    editor.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    print("| repository | the new method | classes | `high` | warned of | stopped |\n|---|---|---|---|---|---|")
    for repository in parser.parse_args().repositories:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["git", "clone", "--quiet", "--shared", str(repository.resolve()), folder], check=True)
            benchmark(repository.name, Path(folder).resolve())


if __name__ == "__main__":
    main()
