"""Run a JDK's whole source through every analysis, and compare the methods found with those of javac's parser."""

import argparse
import json
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

DIFFERENCES_SHOWN = 20


class MethodLocation(NamedTuple):
    path: str
    simple_name: str
    start_line: int
    end_line: int


def bugcast_report(folder: Path, *arguments: str) -> Any:
    command = [sys.executable, "-m", "bugcast", *arguments, "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=folder))


def methods_by_bugcast(report: Any) -> Counter[MethodLocation]:
    methods: Counter[MethodLocation] = Counter()
    for item in report["items"]:
        qualified_name = item["name"].split("(")[0]
        simple_name = qualified_name.split(".")[-1]
        methods[MethodLocation(item["path"], simple_name, item["start_line"], item["end_line"])] += 1
    return methods


def methods_by_javac(jdk: Path, folder: Path, paths: list[str]) -> Counter[MethodLocation]:
    command = [jdk / "bin/java", Path(__file__).with_name("Methods.java").resolve()]
    listing = subprocess.run(command, cwd=folder, input="\n".join(paths), text=True, check=True, capture_output=True)
    methods: Counter[MethodLocation] = Counter()
    for line in listing.stdout.splitlines():
        path, simple_name, start_line, end_line = line.split("\t")
        methods[MethodLocation(path, simple_name, int(start_line), int(end_line))] += 1
    return methods


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jdk", type=Path, help="holds bin/java and lib/src.zip")
    jdk = parser.parse_args().jdk
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(jdk / "lib/src.zip") as archive:
        folder = Path(scratch)
        archive.extractall(folder)
        paths = [path for path in archive.namelist() if path.endswith(".java")]
        # This setting keeps the files that bugcast would leave out, such as generated ones.
        (folder / ".bugcast.toml").write_text('exclude = ["!*.java"]')
        method_report = bugcast_report(folder, "metrics", "--by", "method")
        classes = bugcast_report(folder, "metrics")["items"]
        ranked_files = bugcast_report(folder, "rank")["items"]
        theirs = methods_by_javac(jdk, folder, paths)
    ours = methods_by_bugcast(method_report)

    print(f"{len(paths):,} files, {len(classes):,} classes, {len(ranked_files):,} files ranked")
    print("skipped:", method_report["skipped"], "parsed in part:", method_report["partial"])
    print(f"javac has {theirs.total():,} methods, we have {ours.total():,}; {(theirs & ours).total():,} agree")
    for label, unmatched in (("only javac", theirs - ours), ("only bugcast", ours - theirs)):
        for method in list(unmatched)[:DIFFERENCES_SHOWN]:
            print(label, *method)


if __name__ == "__main__":
    main()
