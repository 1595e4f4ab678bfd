"""What differs between Linux, macOS and Windows. A test is skipped only where what it is about cannot exist."""

import os
import shutil
import sys
from pathlib import Path

import pytest

IS_WINDOWS = sys.platform == "win32"
IS_LINUX = sys.platform == "linux"
RUNNER_OS = {"win32": "Windows", "darwin": "macOS"}.get(sys.platform, "Linux")
KILLED = 1 if IS_WINDOWS else -9  # This is the exit code of a process that `Popen.kill` ended.

needs_signals = pytest.mark.skipif(IS_WINDOWS, reason="Windows cannot send Ctrl-C to one process")
needs_resource_limits = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no resource limits")
needs_odd_file_names = pytest.mark.skipif(IS_WINDOWS, reason="Windows forbids these characters in a file's name")
needs_bytes_as_file_names = pytest.mark.skipif(not IS_LINUX, reason="only Linux has file names that are not Unicode")

NOT_UNICODE = b"caf\xe9.java".decode(errors="surrogateescape")


def program(environment, name):
    """Return the path of a program in a virtual environment."""
    return Path(environment, f"Scripts/{name}.exe" if IS_WINDOWS else f"bin/{name}")


def with_bugcast_on_path():
    return {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def bash():
    """On Windows this is git's own, as on GitHub's runners. The `bash` on the PATH there starts WSL."""
    if not IS_WINDOWS:
        return "bash"
    candidates = (folder / "bin/bash.exe" for folder in Path(shutil.which("git")).parents)
    return str(next(candidate for candidate in candidates if candidate.exists()))


def link(path, target):
    """Make a symbolic link, which Windows allows only to an administrator or in developer mode."""
    try:
        path.symlink_to(target, target_is_directory=(path.parent / target).is_dir())
    except OSError:
        if not IS_WINDOWS:
            raise
    if not path.is_symlink():
        pytest.skip("this account may not make symbolic links")


def limit(name, most):
    """Limit a resource of this process, such as `RLIMIT_CPU`."""
    import resource  # Windows lacks this module.

    resource.setrlimit(getattr(resource, name), (most, most))


def delete(path):
    """Delete a file or a folder. Windows would refuse for git's objects, which are read-only."""
    for file in [path, *path.rglob("*")]:
        if file.is_file():
            file.chmod(0o600)
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
