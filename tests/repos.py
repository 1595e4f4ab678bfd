"""Real git repositories for tests, and Java to put in them."""

import os
import random
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bugcast.git.repository import Repository
from bugcast.history.commits import commit_number
from bugcast.history.fixes import FixSettings
from bugcast.history.index import History
from bugcast.history.log import Log
from bugcast.history.timeline import Timeline
from bugcast.model.fix_finder import fix_rule
from bugcast.support.cache import Cache
from bugcast.support.paths import openable
from bugcast.support.workers import Workers

MAIN = "src/main/java/shop/"
CART = MAIN + "Cart.java"
START = datetime(2020, 1, 1, tzinfo=UTC)


def method(name, version=0, extra=""):
    return (
        f"    int {name}(int amount) {{\n"
        f"        int {name}Result = amount + {version};\n"
        f"        if ({name}Result > limit) {{\n"
        f'            report("{name}", {name}Result);\n'
        f"        }}\n{extra}"
        f"        return {name}Result;\n"
        f"    }}\n"
    )


def java(name, *methods):
    return f"package shop;\n\nclass {name} {{\n    int limit;\n\n" + "\n".join(methods) + "}\n"


def cart(add=0, total=0, clear=0):
    return java("Cart", method("add", add), method("total", total), method("clear", clear))


class Repo:
    def __init__(self, path, *init_options):
        self.path, self.day = Path(path), 0
        if not self.path.exists():
            self.path.mkdir(parents=True)
            self.git("init", "-b", "trunk", *init_options)

    def git(self, *arguments, check=True, author="dev-a", stdin=b"", **variables):
        date = (START + timedelta(days=self.day)).isoformat()
        identity = {"NAME": author, "EMAIL": f"{author}@example.invalid", "DATE": date}
        env = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()}
        done = subprocess.run(
            ["git", *arguments], cwd=self.path, env=os.environ | env | variables, capture_output=True, input=stdin
        )
        assert not (check and done.returncode), done.stderr
        return done.stdout.decode(errors="replace").strip()

    def git_version(self):
        return tuple(map(int, self.git("version").split()[2].split(".")[:2]))

    def write(self, files):
        for name, content in files.items():
            path = Path(openable(self.path / name))
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, message, files=None, days=1, author="dev-a", **variables):
        self.day += days
        self.write(files or {})
        self.git("add", "--all")
        text = message if isinstance(message, bytes) else message.encode()
        self.git("commit", "--allow-empty", "--allow-empty-message", "-F", "-", author=author, stdin=text, **variables)
        return self.git("rev-parse", "HEAD")

    def merge(self, branch, message="Merge a branch"):
        self.day += 1
        self.git("merge", "--no-ff", "-m", message, branch)
        return self.git("rev-parse", "HEAD")

    def clone(self, target, *options):
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("clone", *options, self.path.as_uri(), str(target))
        return Repo(target)

    def commit_many(self, commits):
        """Each is days, message and files. For a new repository, and much faster than one at a time."""
        stream = []
        for days, message, files in commits:
            self.day += days
            stamp = int((START + timedelta(days=self.day)).timestamp())
            stream.append(f"commit refs/heads/trunk\ncommitter dev-a <dev-a@example.invalid> {stamp} +0000\n")
            stream.append(f"data {len(message)}\n{message}\n")
            stream += (f"M 100644 inline {name}\ndata {len(text)}\n{text}\n" for name, text in files.items())
        self.git("fast-import", stdin="".join(stream).encode())
        self.git("reset", "--hard")
        return self

    def history(self, cached=False, ignore=""):
        repository = Repository.find(self.path)
        self.log = Log(repository, Cache(repository.cache_folder if cached else None), Workers(processes=1))
        return History(self.log, repository.ancestry(repository.commit()), ignore.encode().split())

    def timeline(self, cached=False):
        """Every commit whose message begins with "fix" is a fix here."""
        repository = Repository.find(self.path)
        self.log = Log(repository, Cache(repository.cache_folder if cached else None), Workers(processes=1))
        rule = fix_rule(FixSettings(pattern="^fix"), self.path, None)
        return Timeline(self.log, repository.commit(), {}, rule)

    def newly_read(self):
        self.history(cached=True)
        return self.log.newly_read

    def subjects(self, path, first, last=None, **options):
        """The subjects of the commits that touched these lines (from 1), oldest first."""
        history = self.history(**options)
        past = history.pasts([os.fsencode(path)])[os.fsencode(path)]
        inside = (past.lines >= first - 1) & (past.lines + (past.marks & 1) < (last or first))
        numbers = set((past.marks[inside] >> 1).tolist())
        return [commit.subject for commit in history.commits if commit_number(commit.name) in numbers]

    def past_of(self, name, path=CART, **options):
        """The subjects of the commits that touched a method."""
        from bugcast.java.outline import outline

        (method,) = (u for u in outline((self.path / path).read_bytes(), "utf-8").methods if u.simple_name == name)
        return self.subjects(path, method.start_line, method.end_line, **options)


def shop(path):
    """`Cart.total` is fixed again and again; the other 22 methods are left alone."""
    repo = Repo(path)
    others = {f"{MAIN}Part{n}.java": java(f"Part{n}", *(method(f"step{n}x{m}") for m in range(4))) for n in range(5)}
    repo.commit("Start the shop", {CART: cart(), **others})
    repo.day += 400
    for number in range(1, 5):
        repo.commit(f"fix: wrong total, case {number}", {CART: cart(total=number)}, days=20)
    return repo


def tangle(name="sum", depth=6):
    """Statements that make any method worse."""
    opening = "".join(
        f"        for (int i{n} = 0; i{n} < limit; i{n}++) {{ if (prices[i{n}] != null && !closed(i{n})) {{\n"
        f"            amount = {name}(amount, prices[i{n}].net() * rate(i{n}), new Tax(amount, region(i{n})));\n"
        for n in range(depth)
    )
    return opening + "        " + "}}" * depth + "\n"


def worse_cart():
    """The cart of `shop`, with its risky method made much worse."""
    return java("Cart", method("add"), method("total", 4, tangle()), method("clear"))


def planted(path, seed, fixes=70):
    """Methods that take a lock get the fixes, and nothing else tells them apart."""
    repo, chance, versions = Repo(path), random.Random(seed), [0] * 60

    def text():
        locks = ["synchronized" * (n % 6 == 0) for n in range(60)]
        return {CART: java("Cart", *(locks[n] + method(f"m{n}", versions[n]) for n in range(60)))}

    def history():
        yield 1, f"Start {seed}", text()
        for number in range(fixes):
            versions[chance.randrange(10) * 6] += 1
            yield 16, f"SHOP-{number} Fix a deadlock", text()

    return repo.commit_many(history())


def published(path):
    """This project's files, committed in a repository of their own."""
    repo, root = Repo(path), Path(__file__).parent.parent
    names = "bugcast", "server", "hooks", "model_training", "pyproject.toml", "README.md", "action.yml"
    for source in (root / name for name in (*names, ".pre-commit-hooks.yaml")):
        if source.is_dir():
            shutil.copytree(source, repo.path / source.name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(source, repo.path)
    repo.commit("Publish")
    return repo
