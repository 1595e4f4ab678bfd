"""bugcast tells a Java team where its next bugs will be, and why.

    import bugcast

    for item in bugcast.rank("path/to/repo", by="method", top=10).items:
        print(item.name, item.risk, item.reasons)

`rank` scores the files on disk or in a commit, `check` a change, and `explain` one file or method. `audit` finds the
copies that past fixes missed. They print nothing, and raise only `BugcastError`. Each name is imported when it is first
used, so that `import bugcast` itself costs nothing.
"""

from importlib import import_module

TYPE_CHECKING = False  # Type checkers take this name to be true, and importing `typing` for it would take time.
if TYPE_CHECKING:
    from bugcast.api.auditing import audit as audit
    from bugcast.api.checking import check as check
    from bugcast.api.explaining import explain as explain
    from bugcast.api.ranking import rank as rank
    from bugcast.results.audit import Audit as Audit
    from bugcast.results.explanation import ExplainedFix as ExplainedFix
    from bugcast.results.explanation import Explanation as Explanation
    from bugcast.results.explanation import Reason as Reason
    from bugcast.results.findings import Finding as Finding
    from bugcast.results.items import Band as Band
    from bugcast.results.items import Fix as Fix
    from bugcast.results.items import Item as Item
    from bugcast.results.ranking import GroupRanking as GroupRanking
    from bugcast.results.ranking import Ranking as Ranking
    from bugcast.results.review import ChangedFile as ChangedFile
    from bugcast.results.review import ChangedMethod as ChangedMethod
    from bugcast.results.review import Review as Review
    from bugcast.results.views import Group as Group
    from bugcast.results.views import RankedItem as RankedItem
    from bugcast.support.errors import BugcastError as BugcastError

_MODULE_OF = {
    "audit": "api.auditing",
    "check": "api.checking",
    "explain": "api.explaining",
    "rank": "api.ranking",
    "Audit": "results.audit",
    "ExplainedFix": "results.explanation",
    "Explanation": "results.explanation",
    "Reason": "results.explanation",
    "Finding": "results.findings",
    "Band": "results.items",
    "Fix": "results.items",
    "Item": "results.items",
    "GroupRanking": "results.ranking",
    "Ranking": "results.ranking",
    "ChangedFile": "results.review",
    "ChangedMethod": "results.review",
    "Review": "results.review",
    "Group": "results.views",
    "RankedItem": "results.views",
    "BugcastError": "support.errors",
}

if not TYPE_CHECKING:
    __all__ = list(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'bugcast' has no attribute {name!r}")
        return getattr(import_module(f"bugcast.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
