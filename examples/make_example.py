"""Build the made-up example as a git repository in the given folder."""

import os
import shutil
import stat
import subprocess
import sys
import tomllib
from datetime import date
from pathlib import Path

from bugcast.git.repository import environment

HERE = Path(__file__).parent
MARK = Path(".git", "made-up-example")


def git(folder: Path, *arguments: str, day: date = date(2024, 1, 15)) -> None:
    identity = {"NAME": "bugcast example", "EMAIL": "example@example.invalid", "DATE": f"{day}T12:00:00Z"}
    env = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *arguments], cwd=folder, env=environment() | env, check=True)


def build(folder: Path) -> None:
    if (folder / MARK).exists():
        for file in folder.glob(".git/objects/*/*"):
            file.chmod(stat.S_IRWXU)  # Windows does not delete a read-only file.
        shutil.rmtree(folder)
    elif folder.exists():
        sys.exit(f"{folder} exists and is not an earlier example")
    shutil.copytree(HERE / "lending", folder)
    git(folder, "init", "--quiet", "--initial-branch=main")
    (folder / MARK).touch()
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--message", "Start the lending desk")
    for commit in tomllib.loads((HERE / "history.toml").read_text())["commit"]:
        path = folder / "src/main/java/lending" / commit["file"]
        path.write_text(path.read_text().replace(commit["old"], commit["new"], 1), newline="\n")
        git(folder, "commit", "--quiet", "--all", "--message", commit["message"], day=commit["date"])


if __name__ == "__main__":
    build(Path(sys.argv[1]))
    print("This example and its history are made up. To rank a real repository: make run REPO=path\n")
