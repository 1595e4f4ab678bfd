"""Adding branches to a method never lowers its total risk. These tests add random ones, step after step."""

import random
from itertools import pairwise

import pytest

import bugcast
from bugcast.cli import run
from repos import MAIN, Repo, java, method, tangle

STEPS = 12
FILES = 12
METHODS_IN_A_FILE = 6
GROWN_FILE = f"{MAIN}Part0.java"
# The fixture has these words: some in code that keeps being fixed, and some in code that nobody touches.
KNOWN_WORDS = ("report", "limit", "step0x0", "step0x1", "step1x0", "step9x3", "fresh", "Part0")


def part(number, versions, grown=None):
    """Return one file of the fixture. `grown` maps a method's name to the statements that were added to it."""
    names = [f"step{number}x{index}" for index in range(METHODS_IN_A_FILE)]
    grown = grown or {}
    methods = [method(name, versions.get(name, 0), grown.get(name, "")) for name in names]
    if "fresh" in grown:
        methods.append(method("fresh", 0, grown["fresh"]))
    return java(f"Part{number}", *methods)


class Project:
    """This has two years of changes and fixes, most of them to its first few methods."""

    def __init__(self, path, seed, changes=80):
        self.versions = {}
        chance = random.Random(seed)
        history = [(1, "Start", self.files())]
        for _ in range(changes):
            number = min(int(chance.expovariate(0.5)), FILES - 1)
            name = f"step{number}x{min(int(chance.expovariate(1)), METHODS_IN_A_FILE - 2)}"
            self.versions[name] = self.versions.get(name, 0) + 1
            message = chance.choice(["fix: a wrong amount", "feat: another amount"])
            history.append((9, message, {f"{MAIN}Part{number}.java": part(number, self.versions)}))
        self.repo = Repo(path).commit_many(history)

    def files(self):
        return {f"{MAIN}Part{number}.java": part(number, self.versions) for number in range(FILES)}


def growing_statements(seed):
    """Yield ever more lines for a method's body, beginning with none. Each step adds a branch at some depth."""
    chance = random.Random(seed)

    def word():
        return chance.choice(KNOWN_WORDS) if chance.random() < 0.5 else f"word{chance.randrange(1000)}"

    def branch():
        call = f"{word()}(amount, {chance.randrange(100)});"
        return chance.choice(
            [
                [f"if ({word()}() && amount != {chance.randrange(100)}) {{", call, "}"],
                [f"if (this.{word()} == null) {{", "return 0;", "} else {", call, "}"],
                [f"for ({word()} each : {word()}()) {{", call, "}"],
                [f"while ({word()}(amount--)) {{", *[call] * chance.randint(1, 9), "}"],
                ["try {", call, "} catch (RuntimeException error) {", f'throw new {word()}("failed");', "}"],
                [f"amount = amount > 0 ? {word()}(amount) : 0;"],
            ]
        )

    lines = []
    for _ in range(STEPS):
        yield "".join(f"        {line}\n" for line in lines)
        places = [0, *(index + 1 for index, line in enumerate(lines) if line.endswith("{"))]
        place = chance.choice(places)
        lines[place:place] = branch()


def risk_of(folder, name, model=None):
    items = bugcast.rank(folder, by="method", model=model).items
    (item,) = (item for item in items if item.name == f"Part0.{name}(int)")
    return item.risk


def assert_rises(risks):
    assert all(earlier <= later for earlier, later in pairwise(risks)), risks
    assert risks[-1] > 1.5 * risks[0], risks


# The first keeps being fixed, nobody has touched the second, and the third is new.
each_method = pytest.mark.parametrize("name", ["step0x0", "step0x5", "fresh"])
each_seed = pytest.mark.parametrize("seed", range(3))


@each_method
@each_seed
@pytest.mark.parametrize("changes", [80, 5], ids=["long history", "thin history"])
def test_uncommitted_branches_never_lower_the_risk(tmp_path, name, seed, changes):
    project = Project(tmp_path / "repo", seed, changes)
    edited_neighbour = {"step0x3": "        report(limit);\n"} if seed % 2 else {}
    risks = []
    for statements in growing_statements(seed):
        project.repo.write({GROWN_FILE: part(0, project.versions, {name: statements, **edited_neighbour})})
        risks.append(risk_of(project.repo.path, name))
    assert_rises(risks)


@each_method
@each_seed
def test_committed_branches_never_lower_the_risk(tmp_path, name, seed):
    project = Project(tmp_path / "repo", seed)
    risks = []
    for statements in growing_statements(seed):
        project.repo.commit("feat: another case", {GROWN_FILE: part(0, project.versions, {name: statements})}, days=0)
        risks.append(risk_of(project.repo.path, name))
    assert_rises(risks)


@each_method
@each_seed
def test_without_history_branches_never_lower_the_risk(tmp_path, name, seed):
    for number in range(FILES):
        (tmp_path / f"Part{number}.java").write_text(part(number, {}))
    risks = []
    for statements in growing_statements(seed):
        (tmp_path / "Part0.java").write_text(part(0, {}, {name: statements}))
        risks.append(risk_of(tmp_path, name))
    assert_rises(risks)


def test_a_team_cannot_teach_the_model_that_tangle_is_safe(tmp_path):
    # All of this team's fixes go to its plain methods, and none to its tangled ones.
    def text(fixes):
        plain = [method(f"plain{number}", (fixes + number) // 10) for number in range(10)]
        tangled = [method(f"tangled{number}", 0, tangle(depth=number + 1)) for number in range(10)]
        return {f"{MAIN}Cart.java": java("Cart", *plain, *tangled)}

    team = Repo(tmp_path / "team").commit_many((9, "fix: a wrong amount", text(fixes)) for fixes in range(200))
    model = tmp_path / "team.bugcast"
    assert run(["train", str(team.path), "--out", str(model)]) == 0

    project = Project(tmp_path / "repo", seed=0)
    for seed, name in enumerate(["step0x0", "step0x5", "fresh"]):
        risks = []
        for statements in growing_statements(seed):
            project.repo.write({GROWN_FILE: part(0, project.versions, {name: statements})})
            risks.append(risk_of(project.repo.path, name, model))
        assert_rises(risks)


@pytest.mark.parametrize("name", ["step0x0", "step0x5", "fresh"])
def test_on_equal_history_a_long_tangle_has_clearly_more_risk_than_one_plain_statement(tmp_path, name):
    project = Project(tmp_path / "repo", seed=0)
    project.repo.write({GROWN_FILE: part(0, project.versions, {name: "        report(limit);\n"})})
    plain = risk_of(project.repo.path, name)
    project.repo.write({GROWN_FILE: part(0, project.versions, {name: tangle() * 4})})
    assert risk_of(project.repo.path, name) > 2 * plain
