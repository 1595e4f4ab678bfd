"""`bugcast.audit`."""

from msgspec import structs

from bugcast.api.arguments import AnyPath, as_paths
from bugcast.findings.inspector import Inspector
from bugcast.project.disk import DiskTexts
from bugcast.project.scope import Scope
from bugcast.project.snapshot import Snapshot
from bugcast.project.submodules import submodules_with_java
from bugcast.results.audit import Audit
from bugcast.support.errors import os_errors_explained
from bugcast.support.progress import Progress
from bugcast.support.workers import Workers


@os_errors_explained()
def audit(*paths: AnyPath, progress: Progress | None = None) -> Audit:
    """Find the places that still have the code which a past fix corrected elsewhere. No file is changed.

    The places are those of HEAD. Their lines and patches are for the files as they are on disk, so a place that has
    been mended or dismissed since is no longer reported.

    Args:
        paths: Folders or Java files in one repository, to which the findings are narrowed. With none, the whole
            repository around the current folder.
        progress: Called during long work with what is being done, how many steps are done, and how many there are.

    Raises:
        BugcastError: If an argument or the settings are bad. A lack of history is no error: see the result's `notes`.
    """
    scope = Scope.on_disk(as_paths(paths))
    with Workers(progress) as workers, Snapshot.load(scope.root, scope.root.head(), workers) as snapshot:
        return audit_of(snapshot, scope)


def audit_of(snapshot: Snapshot, scope: Scope) -> Audit:
    """Audit the files on disk, given the snapshot of HEAD."""
    inspector = Inspector(snapshot)
    disk = DiskTexts(scope.root, snapshot.committed)
    in_scope = [path for path in disk.list_files(scope) if scope.holds(path)]
    suspects = [path for path in in_scope if disk.origin(path) in inspector.missed_by_path]
    files, sources = snapshot.read(disk, suspects)
    contents = disk.contents([sources.blobs[file.path] for file in files])
    findings = inspector.missed_in([(file, contents[sources.blobs[file.path]]) for file in files])
    sources.skipped |= submodules_with_java(scope)
    gaps = structs.replace(
        sources.report(scope),
        left_out={},  # Only the files with a suspect place were looked at.
        no_history=snapshot.why_no_commits,
        cautions=[snapshot.fix_warning] if snapshot.fix_warning else [],
    )
    return Audit(
        findings=findings,
        commit=snapshot.commit.decode() if snapshot.commit else None,
        fixes=len(inspector.fixes.likely_indexes) if inspector.fixes else 0,
        root=str(scope.root.path),
        **structs.asdict(gaps),
    )
