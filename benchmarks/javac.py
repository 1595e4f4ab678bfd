"""Run a JDK's whole source through every analysis, and compare the methods found with those of javac's parser."""

import argparse
import json
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path


def bugcast(folder: Path, *arguments: str) -> dict[str, list[dict[str, object]]]:
    command = [sys.executable, "-m", "bugcast", *arguments, "--format", "json"]
    return dict(json.loads(subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jdk", type=Path, help="holds bin/java and lib/src.zip")
    jdk = parser.parse_args().jdk
    with tempfile.TemporaryDirectory() as name, zipfile.ZipFile(jdk / "lib/src.zip") as archive:
        folder, paths = Path(name), [path for path in archive.namelist() if path.endswith(".java")]
        archive.extractall(folder)
        (folder / ".bugcast.toml").write_text('exclude = ["!*.java"]')  # generated files too
        ours = bugcast(folder, "metrics", "--by", "method")
        classes, ranked = (bugcast(folder, *arguments)["items"] for arguments in (["metrics"], ["rank"]))
        command = [jdk / "bin/java", Path(__file__).with_name("Methods.java").resolve()]
        listed = subprocess.run(command, cwd=folder, input="\n".join(paths), text=True, check=True, capture_output=True)
    theirs = Counter(tuple(line.split("\t")) for line in listed.stdout.splitlines())
    found = Counter(
        tuple(
            map(
                str,
                (
                    item["path"],
                    str(item["name"]).partition("(")[0].rpartition(".")[2],
                    item["start_line"],
                    item["end_line"],
                ),
            )
        )
        for item in ours["items"]
    )
    print(f"{len(paths):,} files, {len(classes):,} classes, {len(ranked):,} files ranked")
    print("skipped:", ours["skipped"], "parsed in part:", ours["partial"])
    print(f"javac has {theirs.total():,} methods, we have {found.total():,}; {(theirs & found).total():,} agree")
    for label, rest in (("only javac", theirs - found), ("only bugcast", found - theirs)):
        for unit in list(rest)[:20]:
            print(label, *unit)


if __name__ == "__main__":
    main()
