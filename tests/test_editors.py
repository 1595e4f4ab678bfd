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
import time
from pathlib import Path

import psutil
import pytest

from repos import CART, Repo, cart

ROOT = Path(__file__).parent.parent
VSIX = ROOT / "editors/vscode/bugcast.vsix"
JDTLS = ROOT / "build/jdtls"
PATIENCE = 90_000


def needs(*found):
    return pytest.mark.skipif(
        not all(found) and not os.environ.get("CI"), reason="the editor is not installed: see .ci/run"
    )


@pytest.fixture
def env(tmp_path):
    homes = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    return os.environ | homes | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


SESSION_START = f"""
local function until_(what, holds) assert(vim.wait({PATIENCE}, holds, 20), what) end
local seen = {{}}
"""
SESSION_END = "vim.fn.writefile({ vim.json.encode(seen) }, vim.env.SEEN)"
SESSION = """
local function shown() return vim.diagnostic.get(0)[1] end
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
"""


def run_neovim(repo, tmp_path, env, setup, session):
    """Open the cart, run the Lua of a session, and return what that put into its table `seen`."""
    (tmp_path / "init.lua").write_text(setup)
    (tmp_path / "session.lua").write_text(SESSION_START + session + SESSION_END)
    command = ["nvim", "--headless", "-u", tmp_path / "init.lua", CART, "-S", tmp_path / "session.lua", "+qall!"]
    env = env | {"SEEN": str(tmp_path / "seen")}
    done = subprocess.run(command, cwd=repo.path, env=env, capture_output=True, stdin=subprocess.DEVNULL)
    assert (tmp_path / "seen").exists(), done.stderr
    return json.loads((tmp_path / "seen").read_text())


@needs(shutil.which("nvim"))
@pytest.mark.parametrize("manager", ["lazy.nvim", "vim.pack"])
def test_neovim_with_the_documented_snippet(shop, tmp_path, env, manager):
    plugin = Repo(tmp_path / "plugin")
    shutil.copytree(ROOT / "editors/nvim", plugin.path / "editors/nvim")
    plugin.commit("The plugin")
    lazy, pack = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)
    setup = pack if manager == "vim.pack" else f"local spec = {lazy} spec.config({{ dir = '{plugin.path}' }})"
    seen = run_neovim(shop, tmp_path, env, f"local URL = '{plugin.path.as_uri()}'\n{setup}", SESSION)
    assert seen["before"][:2] == [13, 8]
    assert seen["before"][2].startswith("High defect risk in Cart.total: ")
    assert (len(seen["quickfix"]), seen["quickfix"][0][0]) == (2, 14)
    assert "    // bugcast: ignore\n    int total(" in (shop.path / CART).read_text()
    assert "OK bugcast, version" in seen["health"]


WITH_JDTLS = """
vim.opt.runtimepath:append('%(plugin)s')
vim.cmd.runtime('plugin/bugcast.lua')
-- With no build tool to import from, the Java server has nothing to download.
local settings = { java = { import = { gradle = { enabled = false }, maven = { enabled = false } } } }
vim.lsp.config('jdtls', {
  cmd = { '%(jdtls)s', '-data', '%(data)s' },
  filetypes = { 'java' },
  root_markers = { '.git' },
  init_options = { settings = settings },
})
vim.lsp.enable({ 'jdtls', 'bugcast' })
"""
SESSION_WITH_JDTLS = """
local function shown(source, text)
  return vim.iter(vim.diagnostic.get(0)):find(function(d) return d.source == source and d.message:find(text) end)
end
local function ask(method, line, column, more)
  local answers = {}
  for _, client in ipairs(vim.lsp.get_clients({ bufnr = 0, method = method })) do
    local at = { line = line, character = column }
    local params = { textDocument = vim.lsp.util.make_text_document_params(0), position = at }
    params = vim.tbl_extend('force', params, more or {})
    answers[client.name] = vim.json.encode(assert(client:request_sync(method, params, 60000, 0)).result)
  end
  return answers
end
until_('no warning of ours', function() return shown('bugcast', '4 fixes') end)
until_('no error from jdtls', function() return shown('Java', 'report') end)
seen.hover_on_name = ask('textDocument/hover', 13, 9)
seen.hover_in_body = ask('textDocument/hover', 14, 28)
seen.definition = ask('textDocument/definition', 15, 27)
seen.formatting = ask('textDocument/formatting', 0, 0, { options = { tabSize = 2, insertSpaces = true } })

vim.lsp.buf.format({ timeout_ms = 60000 })
vim.api.nvim_buf_set_lines(0, 0, 0, false, { '', '' })
vim.cmd.write()
local function is_on_name()
  local warning = shown('bugcast', '4 fixes')
  if not warning then return false end
  local line = vim.api.nvim_buf_get_lines(0, warning.lnum, warning.lnum + 1, false)[1] or ''
  return line:sub(warning.col + 1, warning.end_col) == 'total'
end
until_('the warning did not follow the formatter', is_on_name)
vim.system({ 'git', 'checkout', '--', vim.api.nvim_buf_get_name(0) }):wait()
vim.cmd.checktime()
until_('the warning did not follow the discard', function() return is_on_name() and shown('bugcast', '').lnum == 13 end)

vim.cmd.BugcastRank(1)
until_('no quickfix list', function() return #vim.fn.getqflist() > 0 end)
seen.quickfix = vim.fn.getqflist()[1].text
for _, client in ipairs(vim.lsp.get_clients()) do client:stop(true) end
"""


@needs(shutil.which("nvim"), (JDTLS / "bin/jdtls").exists())
def test_neovim_beside_the_java_server(shop, tmp_path, env):
    setup = WITH_JDTLS % {"plugin": ROOT / "editors/nvim", "jdtls": JDTLS / "bin/jdtls", "data": tmp_path / "jdtls"}
    java = {"CONDA_PREFIX": str(JDTLS), "JAVA_HOME": str(JDTLS / "lib/jvm"), "HOME": str(tmp_path)}
    seen = run_neovim(shop, tmp_path, env | java, setup, SESSION_WITH_JDTLS)
    assert "high defect risk" in seen["hover_on_name"]["bugcast"]
    assert "total(int amount)" in seen["hover_on_name"]["jdtls"]
    assert seen["hover_in_body"]["bugcast"] == "null"
    assert "amount" in seen["hover_in_body"]["jdtls"]
    assert list(seen["definition"]) == list(seen["formatting"]) == ["jdtls"]
    assert seen["quickfix"].startswith("high Cart.total(int)")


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
def test_vs_code_follows_what_git_does(vscode, shop):
    shop.write({CART: "\n" * 4 + cart(total=4)})
    page = vscode(shop.path, CART)
    page.get_by_text(re.compile("bugcast: .* risk")).click()
    row = page.get_by_role("treeitem", name="Cart.total(int)")
    assert row.inner_text().startswith("high: Cart.total(int)")

    page.keyboard.press("Control+Shift+M")
    problem = page.locator(".markers-panel .monaco-list-row", has_text="High defect risk in Cart.total")
    problem.get_by_text("Ln 18,").wait_for()
    shop.git("stash")
    problem.get_by_text("Ln 14,").wait_for()

    page.get_by_role("tab", name="Cart.java").click(button="middle")
    problem.wait_for(state="detached")
    shop.commit("fix: once more", {CART: cart(total=5)})
    row.and_(page.get_by_label("5 fixes")).wait_for()
    shop.git("mv", "src/main/java/shop", "src/main/java/till")
    page.get_by_role("treeitem", name="till/Cart.java:14").wait_for()
    shop.write({".bugcast.toml": "bands = 1"})
    page.locator(".tree-explorer-viewlet-tree-view .message", has_text=".bugcast.toml").wait_for()
    page.get_by_role("treeitem", name="Cart.java:14").wait_for(state="detached")


@with_vscode
def test_vs_code_changes_its_program_while_it_runs(vscode, shop, tmp_path):
    def program(file, command):
        """Write a script that notes its process id beside itself."""
        file.parent.mkdir(exist_ok=True)
        file.write_text(f'#!/bin/sh\necho $$ > "$0.pid"\nexec {command}\n')
        file.chmod(0o755)
        return file.with_name(f"{file.name}.pid")

    def use(setting, pid_file=None):
        shop.write({".vscode/settings.json": json.dumps({"bugcast.path": setting})})
        if pid_file:
            deadline = time.monotonic() + PATIENCE / 1000
            while not (pid_file.exists() and pid_file.read_text()):
                assert time.monotonic() < deadline, f"{setting} was not started"
                page.wait_for_timeout(100)
            return psutil.Process(int(pid_file.read_text()))
        return None

    use("/nowhere/bugcast")
    page = vscode(shop.path, CART)
    messages = page.locator(".notification-list-item-message")
    assert "tool install" in messages.filter(has_text="could not find").inner_text()

    silent = use("tools/silent", program(shop.path / "tools/silent", "sleep 600"))
    messages.filter(has_text="no answer in 30 s").wait_for()
    silent.wait(10)

    # The next program starts at once, although this one has not answered yet.
    silent = use("~/silent", program(tmp_path / "silent", "sleep 600"))
    use("${workspaceFolder}/tools/real", program(shop.path / "tools/real", 'bugcast "$@"'))
    silent.wait(10)
    page.get_by_text(re.compile("bugcast: .* risk")).wait_for()
    assert not messages.filter(has_text=str(tmp_path / "silent")).count()
