"""What the gate stops.

It stops a change that leaves a method past the team's limit of cognitive complexity, if the method is new or the change
added real tangle to it. It never stops a change for a forecast, since the author can do nothing about a method's past.
"""

from msgspec import structs

from bugcast.findings.tangled import is_worse
from bugcast.java.outline import Method
from bugcast.project.comparison import EarlierSelf
from bugcast.results.findings import Finding
from bugcast.results.items import Band
from bugcast.results.review import Verdict

_RULES_THAT_STOP = {"tangled"}


def verdict_on(method: Method, earlier: EarlierSelf) -> Verdict:
    if earlier.is_new:
        return "new"
    return "worse" if is_worse(method, earlier) else "edited"


def apply_gate(findings: list[Finding], fail_on: Band | None) -> list[Finding]:
    """Mark the findings that stop the change. With no band, there is no gate and all of them are advice."""
    return [structs.replace(finding, fails=bool(fail_on) and finding.rule in _RULES_THAT_STOP) for finding in findings]
