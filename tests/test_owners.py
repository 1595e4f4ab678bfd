"""CODEOWNERS, by the rules that GitHub and GitLab document."""

import pytest

from bugcast import BugcastError
from bugcast.project.owners import find_owners

GITHUB = ".github/CODEOWNERS"
GITLAB = ".gitlab/CODEOWNERS"


def owners_in(files):
    return find_owners({path: text.encode() for path, text in files.items()}.get)


@pytest.mark.parametrize(
    ("pattern", "path", "on_github", "on_gitlab"),
    [
        ("*", "a/b/C.java", True, True),
        ("*.java", "a/b/C.java", True, True),
        ("*.JAVA", "a/b/C.java", False, False),
        ("C.java", "a/ABC.java", False, False),
        ("/C.java", "a/C.java", False, False),
        ("b/", "a/b/c/D.java", True, True),
        ("/b/", "a/b/C.java", False, False),
        ("/a/", "a/b/C.java", True, True),
        ("/a/", "ab/C.java", False, False),
        ("/a", "a/b/C.java", True, False),
        ("**/b", "a/b/c/D.java", True, False),
        ("b/C.java", "a/b/C.java", False, True),
        ("b/c/", "a/b/c/D.java", False, True),
        ("a/*", "a/C.java", True, True),
        ("a/*", "a/b/C.java", False, False),
        ("/a/**", "a/b/C.java", True, False),
        ("/a/**/*.java", "a/C.java", True, True),
        ("/a/**/*.java", "a/b/c/D.java", True, True),
        ("/a/*/D.java", "a/b/c/D.java", False, False),
        ("/a/?.java", "a/C.java", True, True),
        ("/a+b/", "a+b/C.java", True, True),
        (r"/two\ words/", "two words/C.java", True, True),
        (r"\#C.java", "#C.java", False, True),
        ("/a/[BC].java", "a/C.java", False, True),
    ],
)
def test_each_host_matches_paths_in_its_own_way(pattern, path, on_github, on_gitlab):
    assert bool(owners_in({GITHUB: f"{pattern} @team"}).of(path)) == on_github
    assert bool(owners_in({GITLAB: f"{pattern} @team"}).of(path)) == on_gitlab


@pytest.mark.parametrize("location", [GITHUB, GITLAB])
def test_the_last_matching_line_wins(location):
    owners = owners_in({location: "# Owners\n/core/deep/ @deep\n*\t@all\n\n  /core/ @org/Core a@example.com\n/ui/"})
    assert owners.of("core/deep/A.java") == ["@org/Core", "a@example.com"]
    assert (owners.name_of("A.java"), owners.name_of("ui/A.java")) == ("@all", "(no owner)")


def test_one_team_has_one_name_however_it_is_written():
    owners = owners_in({GITHUB: "/a/ @Org/Core @b\n/b/ @b @org/core @b"})
    assert owners.name_of("a/A.java") == owners.name_of("b/B.java") == "@b @Org/Core"


def test_only_github_has_comments_at_the_end_of_a_line():
    line = "* @core # ask @ui too."
    assert owners_in({GITHUB: line}).of("A.java") == ["@core"]
    assert owners_in({GITLAB: line}).of("A.java") == ["@core", "@ui"]


def test_github_skips_a_bad_line_and_gitlab_only_its_bad_owner():
    text = "* @all\n/a/ @core nobody\n!/b/\n"
    on_github = owners_in({GITHUB: text})
    assert (on_github.of("a/A.java"), on_github.of("b/B.java")) == (["@all"], ["@all"])
    assert [note.partition(":")[0] for note in on_github.notes] == [f"{GITHUB}, line 2", f"{GITHUB}, line 3"]
    assert owners_in({GITLAB: text}).of("a/A.java") == ["@core"]


def test_each_of_gitlabs_sections_gives_its_own_owners():
    text = """
        * @all
        [Back end][2] @back @@maintainer
        /core/
        /core/db/ @org/data/db
        ^[Security]
        *Auth*.java @security
        [BACK END]
        /core/db/Old.java @archive
        [Broken
        /tools/ @tools
    """
    owners = owners_in({"CODEOWNERS": text})
    assert owners.of("core/A.java") == ["@@maintainer", "@all", "@back"]
    assert owners.of("core/db/Auth.java") == ["@all", "@org/data/db", "@security"]
    assert owners.of("core/db/Old.java") == ["@all", "@archive"]
    assert owners.of("tools/A.java") == ["@all", "@tools"]
    assert len(owners.notes) == 1


def test_an_exclusion_holds_for_its_whole_section_and_no_other():
    owners = owners_in({"CODEOWNERS": "* @all\n!/gen/\n/gen/A.java @again\n[Other]\n/gen/B.java @other"})
    assert [owners.of(path) for path in ("A.java", "gen/A.java", "gen/B.java")] == [["@all"], [], ["@other"]]


def test_the_first_location_is_used():
    files = dict.fromkeys([GITHUB, "CODEOWNERS", "docs/CODEOWNERS", GITLAB], "* @team")
    for location in list(files):
        assert owners_in(files).location == location
        del files[location]
    assert owners_in(files) is None


def test_a_file_that_both_hosts_would_read_is_githubs_unless_something_shows_otherwise():
    assert owners_in({"CODEOWNERS": "* @team\n# [Not a section]"}).host == "GitHub"
    assert owners_in({"CODEOWNERS": "* @team", ".gitlab-ci.yml": ""}).host == "GitLab"
    assert owners_in({"docs/CODEOWNERS": "* @@maintainer"}).host == "GitLab"


def test_a_file_from_windows_is_read_or_refused():
    text = "/a/ @a\r\n/b/ @b\r\n"
    assert owners_in({GITHUB: "\ufeff" + text}).of("a/A.java") == ["@a"]
    with pytest.raises(BugcastError, match="save it as UTF-8"):
        find_owners({GITHUB: text.encode("utf-16")}.get)


def test_an_empty_file_is_said_to_be_so():
    assert owners_in({GITHUB: ""}).notes == [f"{GITHUB} has no rule, so no file has an owner."]
