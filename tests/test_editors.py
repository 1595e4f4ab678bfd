"""The real editors. Without them these tests are skipped, except in CI."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from repos import CART, Repo

ROOT = Path(__file__).parent.parent
VSIX = ROOT / "editors/vscode/bugcast.vsix"
PATIENCE = 90_000


def needs(*found):
    return pytest.mark.skipif(
        not all(found) and not os.environ.get("CI"), reason="the editor is not installed: see .ci/run"
    )


@pytest.fixture
def env(tmp_path):
    homes = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    return os.environ | homes | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


SESSION = """
local function until_(what, holds) assert(vim.wait(%d, holds, 20), what) end
local function shown() return vim.diagnostic.get(0)[1] end
local seen = {}
until_('no diagnostic', function() return shown() and not shown().message:find('shape alone') end)
seen.before = { shown().lnum, shown().col, shown().message }
vim.cmd.BugcastRank(2)
until_('no quickfix list', function() return #vim.fn.getqflist() > 0 end)
vim.cmd.cclose()
seen.quickfix = vim.tbl_map(function(entry) return { entry.lnum, entry.text } end, vim.fn.getqflist())
vim.api.nvim_win_set_cursor(0, { 14, 9 })
vim.lsp.buf.code_action({ apply = true })
until_('no edit', function() return vim.bo.modified end)
vim.cmd.write()
until_('the diagnostic stayed', function() return not shown() end)
vim.cmd.checkhealth('bugcast')
until_('no health', function() return vim.fn.search('running in', 'n') > 0 end)
seen.health = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\\n')
vim.fn.writefile({ vim.json.encode(seen) }, vim.env.SEEN)
"""


@needs(shutil.which("nvim"))
@pytest.mark.parametrize("manager", ["lazy.nvim", "vim.pack"])
def test_neovim_with_the_documented_snippet(shop, tmp_path, env, manager):
    plugin = Repo(tmp_path / "plugin")
    shutil.copytree(ROOT / "editors/nvim", plugin.path / "editors/nvim")
    plugin.commit("The plugin")
    lazy, pack = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)
    setup = pack if manager == "vim.pack" else f"local spec = {lazy} spec.config({{ dir = '{plugin.path}' }})"
    (tmp_path / "init.lua").write_text(f"local URL = '{plugin.path.as_uri()}'\n{setup}")
    (tmp_path / "session.lua").write_text(SESSION % PATIENCE)
    command = ["nvim", "--headless", "-u", tmp_path / "init.lua", CART, "-S", tmp_path / "session.lua", "+qall!"]
    done = subprocess.run(
        command,
        cwd=shop.path,
        env=env | {"SEEN": str(tmp_path / "seen")},
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    assert (tmp_path / "seen").exists(), done.stderr
    seen = json.loads((tmp_path / "seen").read_text())
    assert seen["before"][:2] == [13, 8]
    assert seen["before"][2].startswith("High defect risk in Cart.total: ")
    assert (len(seen["quickfix"]), seen["quickfix"][0][0]) == (2, 14)
    assert "    // bugcast: ignore\n    int total(" in (shop.path / CART).read_text()
    assert "OK bugcast, version" in seen["health"]


@pytest.fixture
def vscode(tmp_path, env):
    """Opens a folder in code-server, with the packaged extension, and gives the page."""
    from playwright.sync_api import sync_playwright

    data = tmp_path / "vscode"
    command = ["code-server", "--user-data-dir", data, "--extensions-dir", data / "extensions"]
    # With no gallery, it has nowhere to look for updates.
    env = env | {"EXTENSIONS_GALLERY": "{}", "HOME": str(tmp_path), "SHELL": "/bin/sh"}
    (tmp_path / ".profile").write_text(f"export PATH={shlex.quote(env['PATH'])}\n")  # it asks a login shell
    subprocess.run([*command, "--install-extension", VSIX], env=env, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command += ["--auth", "none", "--bind-addr", address, "--disable-telemetry", "--disable-update-check"]
    server = subprocess.Popen(
        [*command, "--disable-workspace-trust"], env=env, stdout=subprocess.PIPE, start_new_session=True
    )
    try:
        assert any(b"HTTP server listening" in line for line in server.stdout)
        with sync_playwright() as playwright:
            only_local = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[only_local])
            page = browser.new_page(viewport={"width": 1340, "height": 860})
            page.set_default_timeout(PATIENCE)

            def open_file(folder, file, **settings):
                quiet = {"workbench.startupEditor": "none", "files.autoSave": "off", "git.enabled": False}
                quiet |= {"chat.disableAIFeatures": True, "workbench.secondarySideBar.defaultVisibility": "hidden"}
                quiet |= {"extensions.ignoreRecommendations": True, "editor.minimap.enabled": False}
                (data / "User").mkdir(exist_ok=True)
                (data / "User/settings.json").write_text(json.dumps(quiet | settings))
                page.goto(f"http://{address}/?folder={folder}")
                page.get_by_role("treeitem", name="src", exact=True).click()
                page.get_by_role("treeitem", name=Path(file).name).click()
                return page

            yield open_file
            browser.close()
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.communicate()


with_vscode = needs(shutil.which("code-server"), shutil.which("chromium"), VSIX.exists())


@with_vscode
def test_vs_code(vscode, tmp_path):
    folder, fines = tmp_path / "lending", "src/main/java/lending/Fines.java"
    subprocess.run([sys.executable, ROOT / "examples/make_example.py", folder], check=True)
    page = vscode(folder, "src/main/java/lending/Book.java")
    page.get_by_text("bugcast: low risk").click()
    page.get_by_text("Fines.centsFor(Loan, LocalDate)").click()
    page.get_by_text("bugcast: high risk").wait_for()
    page.get_by_text(re.compile("^High risk: ")).wait_for()
    squiggle = page.locator(".squiggly-warning")
    squiggle.hover(force=True)
    page.get_by_text("Recent fixes:").wait_for()
    if picture := os.environ.get("BUGCAST_SCREENSHOT"):
        page.screenshot(path=picture)
    squiggle.click(force=True)
    page.keyboard.press("End")
    page.keyboard.insert_text(" // bugcast: ignore")
    page.keyboard.press("Control+S")
    squiggle.wait_for(state="detached")
    assert "{ // bugcast: ignore" in (folder / fines).read_text()


@with_vscode
def test_vs_code_says_how_to_install_a_missing_server(vscode, shop):
    shop.write({".vscode/settings.json": '{"bugcast.path": "/nowhere/bugcast"}'})
    message = vscode(shop.path, CART).locator(".notification-list-item-message", has_text="could not find")
    assert "pip install" in message.inner_text()
