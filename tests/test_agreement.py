"""After random uncommitted edits, moves and renames, every surface gives each method the same number."""

import random
from itertools import count

import pytest

import bugcast as api
from lsp_client import Client
from repos import Repo, java, method, tangle

# With these, the server reports every method.
EVERY_METHOD = "[bands]\nhigh = 1\nmedium = 1\nfloor = 0\n"
SHOW_ALL = {"diagnostics": "medium", "mostPerFile": 999}


class Team:
    """Keeps each class as a list of methods, and changes them at random."""

    def __init__(self, path, seed):
        self.repo, self.chance, self.numbers = Repo(path), random.Random(seed), count()
        self.classes = {self.new_path(): [self.new_method() for _ in range(6)] for _ in range(6)}
        history = [(1, "Start", self.texts() | {".bugcast.toml": EVERY_METHOD})]
        for number in range(25):
            self.edit_a_method()
            history.append((20, self.chance.choice([f"fix: case {number}", "feat: more"]), self.texts()))
        self.repo.commit_many(history)

    def new_path(self):
        return f"src/main/java/{self.chance.choice(['shop', 'till', 'bank'])}/C{next(self.numbers)}.java"

    def new_method(self):
        return method(f"step{next(self.numbers)}")

    def texts(self):
        return {path: java(path.split("/")[-1].removesuffix(".java"), *self.classes[path]) for path in self.classes}

    def pick(self):
        methods = self.classes[self.chance.choice(sorted(self.classes))]
        return methods, self.chance.randrange(len(methods))

    def edit_a_method(self):
        methods, index = self.pick()
        methods[index] = methods[index].replace("amount + ", f"amount + {next(self.numbers)} + ", 1)

    def tangle_a_method(self):
        methods, index = self.pick()
        methods[index] = methods[index].replace("        return", tangle(depth=1) + "        return")

    def rename_a_method(self):
        methods, index = self.pick()
        methods[index] = methods[index].replace("(int amount)", f"As{next(self.numbers)}(int amount)")

    def add_a_method(self):
        methods, index = self.pick()
        methods.insert(index, self.new_method())

    def move_a_method(self):
        (source, index), (target, place) = self.pick(), self.pick()
        if len(source) > 1:
            target.insert(place, source.pop(index))

    def add_a_class(self):
        self.classes[self.new_path()] = [self.new_method()]

    def move_a_class(self):
        """It gets another name and perhaps another package, with `git mv` or behind git's back."""
        old, new = self.chance.choice(sorted(self.classes)), self.new_path()
        self.classes[new] = self.classes.pop(old)
        (self.repo.path / new).parent.mkdir(exist_ok=True)
        if self.chance.random() < 0.5:
            self.repo.git("mv", old, new, check=False)
        (self.repo.path / old).unlink(missing_ok=True)

    def work(self):
        steps = [self.edit_a_method, self.tangle_a_method, self.rename_a_method, self.add_a_method]
        steps += [self.move_a_method, self.add_a_class, self.move_a_class]
        for step in [self.move_a_class, *self.chance.choices(steps, k=6), self.edit_a_method]:
            step()
            self.repo.write(self.texts())


def risks(items):
    return {(item["path"], item["name"]): item["risk"] for item in items}


@pytest.mark.parametrize("seed", range(6))
def test_rank_check_the_server_and_the_api_agree(tmp_path, rank, check, seed):
    team = Team(tmp_path / "repo", seed)
    root = team.repo.path
    editor = Client([root], options=SHOW_ALL)
    first_path, first_text = next(iter(team.texts().items()))
    editor.open((root / first_path).as_uri(), first_text)
    editor.settled((root / first_path).as_uri())
    editor.notify("textDocument/didClose", textDocument={"uri": (root / first_path).as_uri()})
    editor.diagnostics((root / first_path).as_uri())

    team.work()
    ranked = risks(rank(root)["items"])
    assert len(ranked) == sum(map(len, team.classes.values()))
    assert risks(api.rank(root, by="method").to_dict()["items"]) == ranked

    checked = risks(method for item in check(root)["items"] for method in item["methods"])
    assert checked and checked.items() <= ranked.items()
    assert {(method.path, method.name): method.risk for method in api.check(root).methods} == checked

    in_editor = {}
    for path, text in team.texts().items():
        editor.open((root / path).as_uri(), text)
        diagnostics = editor.diagnostics((root / path).as_uri())
        of_methods = [one for one in diagnostics if one["code"] not in ("undone-fix", "missed-copy")]
        in_editor |= risks(diagnostic["data"] | {"path": path} for diagnostic in of_methods)
        assert {(path, item.name): item.risk for item in api.explain(root / path).methods}.items() <= ranked.items()
    assert editor.stop() == 0
    assert in_editor == pytest.approx(ranked, rel=1e-7)

    team.repo.git("add", "--all")
    assert risks(method for item in check(root, "--staged")["items"] for method in item["methods"]) == checked
