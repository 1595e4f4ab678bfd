"""Java in a submodule has a history of its own, so it is named here and ranked by a command of its own."""

import shlex

from bugcast.project.scope import Scope


def submodules_with_java(scope: Scope) -> dict[str, str]:
    """Return each checked-out submodule in the scope that holds Java, with the way to rank it."""
    root, repository = scope.root.path, scope.root.repository
    if not repository or not (root / ".gitmodules").exists():
        return {}
    return {
        path: f"a submodule, which has its own history; in {root.name}, run `bugcast rank {shlex.quote(path)}`"
        for path in repository.submodules()
        if scope.holds(f"{path}/") and any((root / path).rglob("*.java"))
    }
