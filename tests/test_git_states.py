"""The states that a clone can be in, and the settings that it can have."""

import shutil

import pytest

from bugcast.model.file import SHIPPED
from repos import CART, MAIN, Repo, cart, worse_cart
from systems import delete, link


def without_cache(repo):
    shutil.rmtree(repo.path / ".git/bugcast")
    return repo


def assert_shape_only(report, remedy):
    assert report["history"] is False
    assert remedy in report["notes"][0]
    assert report["items"]
    assert not [
        reason for item in report["items"] for reason in item["reasons"] if "fix" in reason or "change" in reason
    ]


def test_a_shallow_clone(shop, rank, tmp_path):
    clone = shop.clone(tmp_path / "shallow", "--depth=2")
    assert_shape_only(rank(clone), "git fetch --unshallow")
    clone.git("fetch", "--unshallow")
    assert rank(clone) == rank(shop)


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_nothing_and_its_remedy_works(shop, rank, tmp_path, kind):
    clone = shop.clone(tmp_path / "partial", f"--filter={kind}")
    packs = set((clone.path / ".git/objects/pack").iterdir())
    report = rank(clone)
    assert_shape_only(report, "partial clone")
    assert set((clone.path / ".git/objects/pack").iterdir()) == packs
    if clone.git_version() < (2, 36):
        pytest.skip("the remedy needs git 2.36")
    clone.git(*report["notes"][0].split("`")[1].split()[1:])
    assert rank(clone) == rank(shop)


def test_a_partial_clone_that_has_all_its_java_has_history(shop, rank, tmp_path):
    shop.commit("Add a picture", {"big.bin": bytes(200_000)})
    shop.commit("Remove it", {"big.bin": None})
    assert rank(shop.clone(tmp_path / "partial", "--filter=blob:limit=100k")) == rank(shop)


def test_a_missing_blob(shop, rank):
    blob = shop.git("rev-parse", f"HEAD~2:{CART}")
    delete(shop.path / ".git/objects" / blob[:2] / blob[2:])
    assert_shape_only(rank(shop), "git fsck")


@pytest.mark.parametrize("options", [(), ("--filter=blob:none",)])
def test_a_sparse_checkout_says_what_it_lacks(shop, rank, tmp_path, options):
    clone = shop.clone(tmp_path / "sparse", "--no-checkout", *options)
    clone.git("sparse-checkout", "set", "--no-cone", "Cart.java")
    clone.git("checkout", "trunk")
    report = rank(clone)
    assert {item["path"] for item in report["items"]} == {CART}
    assert {entry["reason"] for entry in report["skipped"]} == {"outside the sparse checkout"}


@pytest.mark.parametrize("patterns", [("--no-cone", "*.java"), ("--cone", "src")])
def test_a_sparse_checkout_keeps_the_settings_that_it_leaves_out(shop, rank, check, tmp_path, patterns):
    if shop.git_version() < (2, 35):
        pytest.skip("`sparse-checkout set` takes these options from git 2.35")
    settings = 'exclude = ["Part1.java"]\nmodel = "team/model.bugcast"\n'
    shop.commit("Set up", {".bugcast.toml": settings, "team/model.bugcast": SHIPPED.read_bytes()})
    clone = shop.clone(tmp_path / "sparse")
    clone.git("sparse-checkout", "set", *patterns)
    assert not (clone.path / "team").exists()
    assert rank(clone) == rank(shop)
    for repo in (clone, shop):
        repo.write({CART: worse_cart()})
    assert check(clone) == check(shop)
    clone.write({".bugcast.toml": settings.replace("Part1", "Cart")})
    assert CART not in {item["path"] for item in rank(clone)["items"]}


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_change_that_a_partial_clone_lacks_is_refused_with_the_remedy(shop, bugcast, tmp_path, kind):
    clone = shop.clone(tmp_path / "partial", f"--filter={kind}")
    assert "git fetch --refetch" in bugcast("check", clone.path, "--base", "HEAD~").refusal


def test_a_gate_does_not_go_on_without_settings_that_a_partial_clone_lacks(shop, bugcast, tmp_path):
    shop.commit("Be strict", {".bugcast.toml": "[complexity]\nhigh = 5\n"})
    shop.commit("Be lenient", {".bugcast.toml": None, "New.java": cart()})
    clone = shop.clone(tmp_path / "partial", "--filter=blob:none")
    assert "lacks .bugcast.toml" in bugcast("check", clone.path, "--base", "HEAD~", "--fail-on", "high").refusal


def test_no_commits_yet(repo, rank):
    repo.write({CART: cart()})
    assert_shape_only(rank(repo), "no commits yet")


def test_no_repository(tmp_path, rank):
    (tmp_path / "Cart.java").write_text(cart())
    assert_shape_only(rank(tmp_path), "not a git repository")
    assert [path.name for path in tmp_path.iterdir()] == ["Cart.java"]


def test_no_git_on_path(shop, rank, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert_shape_only(rank(shop), "git is not on PATH")


def test_a_bare_repository_is_refused(shop, bugcast, tmp_path):
    assert "not in a working tree" in bugcast("rank", shop.clone(tmp_path / "bare", "--bare").path).refusal


def test_a_repository_of_another_owner_stays_refused(shop, bugcast, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    if shop.git("rev-parse", "HEAD", check=False):
        pytest.skip("this git is too old to refuse it")
    assert "safe.directory" in bugcast("rank", shop.path).refusal


def test_a_detached_head_and_a_worktree_rank_like_a_branch(shop, rank, tmp_path):
    expected = rank(shop)
    shop.git("worktree", "add", "--detach", str(tmp_path / "tree"))
    assert rank(tmp_path / "tree") == expected
    assert not list((shop.path / ".git/worktrees").rglob("*.sqlite"))


def test_submodules_and_links_are_not_followed(shop, rank, tmp_path):
    inner = Repo(tmp_path / "inner")
    inner.commit("start", {"Inner.java": cart()})
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", str(inner.path), "lib.java")
    link(shop.path / "Link.java", inner.path / "Inner.java")
    shop.commit("Add a link and a submodule")
    report = rank(shop)
    assert all(item["path"].startswith(MAIN) for item in report["items"])
    assert {"path": "Link.java", "reason": "a symbolic link"} in report["skipped"]
    assert rank(shop.path / "lib.java")["history"]


def test_no_setting_changes_the_result_or_runs_a_command(shop, rank, monkeypatch, tmp_path):
    expected = rank(shop)
    script, witness = tmp_path / "script", tmp_path / "ran"
    script.write_bytes(f"#!/bin/sh\ntouch {witness.as_posix()}\n".encode())
    script.chmod(0o755)
    settings = {
        **dict.fromkeys(("diff.noprefix", "diff.mnemonicPrefix", "log.showSignature", "core.autocrlf"), "true"),
        **dict.fromkeys(("diff.external", "diff.odd.textconv", "core.fsmonitor", "core.pager"), script.as_posix()),
        **dict.fromkeys(("filter.odd.clean", "gpg.program"), script.as_posix()),
        **dict.fromkeys(("log.showRoot", "diff.renames", "core.quotePath"), "false"),
        **{"diff.algorithm": "histogram", "color.ui": "always", "diff.context": 9, "diff.interHunkContext": 9},
        **{"i18n.logOutputEncoding": "UTF-16", "format.pretty": "oneline", "core.abbrev": 5},
    }
    for name, value in settings.items():
        shop.git("config", name, str(value))
    shop.write({".git/info/attributes": "Cart.java -diff\nPart*.java diff=odd filter=odd\n"})
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u5")
    monkeypatch.setenv("GIT_EXTERNAL_DIFF", script.as_posix())
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    assert rank(without_cache(shop)) == expected
    assert not witness.exists()


def test_a_checkout_with_crlf_ranks_like_one_without(shop, rank, tmp_path):
    clone = shop.clone(tmp_path / "windows", "--config=core.autocrlf=true")
    assert b"\r\n" in (clone.path / CART).read_bytes()
    assert rank(clone) == rank(shop)


def test_the_variables_of_another_repositorys_hook_are_ignored(shop, repo, rank, monkeypatch):
    expected = rank(shop)
    monkeypatch.setenv("GIT_DIR", str(repo.path / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo.path / ".git/index"))
    assert rank(shop) == expected


def test_the_index_is_never_written(shop, rank):
    shop.commit("Mark", {".gitattributes": "Part0.java linguist-generated\n"})
    (shop.path / CART).touch()
    before = (shop.path / ".git/index").read_bytes()
    rank(shop)
    assert (shop.path / ".git/index").read_bytes() == before


def test_a_revision_is_never_taken_for_an_option(shop):
    from bugcast.git.repository import Repository

    assert Repository.find(shop.path).commit("--all") is None


def test_the_mailmap_joins_authors(shop, bugcast):
    shop.commit("feat: round the total", {CART: cart(total=9)}, author="dev-b")
    assert "by 2 authors" in bugcast("explain", f"{shop.path / CART}:15").out
    shop.commit("Map", {".mailmap": "dev-a <dev-a@example.invalid> <dev-b@example.invalid>\n"})
    explained = bugcast("explain", f"{shop.path / CART}:15").out
    assert "5 changes in the last year" in explained
    assert "authors" not in explained


def test_the_committed_ignore_list_is_honoured(shop, bugcast):
    sweep = shop.commit("fix: use final", {CART: cart(total=4).replace("        int ", "        final int ")})
    assert "use final" in bugcast("explain", shop.path / CART).out
    shop.commit("Only mention it", {".git-blame-ignore-revs": f"# {sweep}\n"})
    assert "use final" in bugcast("explain", shop.path / CART).out
    shop.commit("Ignore it", {".git-blame-ignore-revs": f"\ufeff{sweep.upper()} # style\r\n"})
    assert "use final" not in bugcast("explain", shop.path / CART).out
