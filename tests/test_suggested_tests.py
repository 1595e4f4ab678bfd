"""Which tests `check` suggests, and the command that it gives for them."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import bugcast as api
from conftest import require
from repos import CART, MAIN, cart, java, method

TESTS = "src/test/java/shop/"
GRADLE = Path(__file__).parent.parent / "build/gradle/bin"
DEBIAN_MAVEN = Path("/usr/share/maven-repo")
JUNIT = ["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"]


def junit(name, body="", head="public class {}"):
    test = f"    @org.junit.Test public void works() {{ {body} }}\n"
    return f"package shop;\n\n{head.format(name)} {{\n{test}}}\n"


def suggested(repo, **options):
    return {test.name.removeprefix("shop."): test for test in api.check(repo.path, **options).tests.classes}


def test_names_references_and_past_changes_each_find_a_test(shop):
    tests = {
        TESTS + "CartTest.java": junit("CartTest"),
        TESTS + "TillTest.java": junit("TillTest", "new Cart().total(1);"),
        TESTS + "StoryTest.java": junit("StoryTest"),
        TESTS + "SumTest.java": junit("SumTest", "long totalResult;"),
        TESTS + "PartTest.java": junit("PartTest", "new Part0();"),
        TESTS + "Carts.java": "package shop; class Carts { Cart empty() { return new Cart(); } }",
        "src/test/resources/sample/CartTests.java": junit("CartTests", "new Cart();"),
    }
    shop.commit("Add tests", tests)
    shop.commit("Tell a story", {CART: cart(total=5), TESTS + "StoryTest.java": junit("StoryTest", "int a;")})
    shop.write({CART: cart(total=6)})
    assert {name: test.reasons for name, test in suggested(shop).items()} == {
        "CartTest": ["named after Cart"],
        "TillTest": ["mentions Cart and total"],
        "SumTest": ["mentions totalResult"],
        "StoryTest": ["changed with Cart in 1 commit"],
    }


def test_of_many_tests_those_of_the_changed_method_are_chosen(shop):
    calls = {f"Case{number:03}Test": "total" if number % 50 == 7 else "add" for number in range(250)}
    shop.commit("Add", {f"{TESTS}{name}.java": junit(name, f"new Cart().{call}(1);") for name, call in calls.items()})
    shop.write({CART: cart(total=6)})
    expected = [name for name, call in calls.items() if call == "total"]
    assert list(suggested(shop)) == expected
    shop.commit("Drop one", {CART: cart(total=4), f"{TESTS}{expected[0]}.java": junit(expected[0])})
    shop.write({CART: cart(total=6)})
    assert list(suggested(shop))[:4] == expected[1:]  # The cache still holds the first one's old text.


def test_it_is_said_when_a_high_method_changed_and_no_test_did(shop, bugcast):
    shop.commit("Add a test", {TESTS + "CartTest.java": junit("CartTest"), "pom.xml": "<project/>"})
    shop.write({CART: cart(total=6), TESTS + "CartTest.java": "// A remark\n" + junit("CartTest")})
    assert bugcast("check", shop.path).out.splitlines()[-4:-1] == [
        "No Java test changed, though the high method Cart.total(int) did.",
        "Tests to run: CartTest",
        "    mvn test -Dtest=CartTest",
    ]
    markdown = bugcast("check", shop.path, "--format", "markdown").out
    for part in ("the high method `Cart.total(int)` did", "- `shop.CartTest`: named after", "mvn test -Dtest=CartTest"):
        assert part in markdown
    assert bugcast("check", shop.path, "--format", "json").json["tests"]["high_without_test"] == ["Cart.total(int)"]

    shop.write({TESTS + "NewTest.java": junit("NewTest")})
    tests = api.check(shop.path / CART).tests
    assert tests.high_without_test == []
    assert (tests.classes[0].name, tests.classes[0].reasons) == ("shop.NewTest", ["edited in this change"])


def test_a_low_method_or_a_comment_asks_for_no_test(shop):
    shop.write({CART: "// A remark\n" + cart(total=4)})
    assert api.check(shop.path).tests is None
    shop.write({MAIN + "Part0.java": java("Part0", *(method(f"step0x{m}", m) for m in range(4)))})
    tests = api.check(shop.path).tests
    assert (tests.classes, tests.command, tests.high_without_test) == ([], None, [])


def test_the_tests_of_a_deleted_or_renamed_class_are_suggested(shop):
    shop.commit("Add a test", {TESTS + "TillTest.java": junit("TillTest", "new Cart();")})
    shop.write({CART: None})
    assert list(suggested(shop)) == ["TillTest"]
    shop.write({MAIN + "Basket.java": cart(total=4).replace("Cart", "Basket")})
    assert list(suggested(shop)) == ["TillTest"]
    shop.write({TESTS + "TillTest.java": None})
    assert list(suggested(shop)) == []


def test_a_first_commit_has_suggestions_too(repo):
    repo.write({CART: cart(), TESTS + "CartTest.java": junit("CartTest")})
    assert list(suggested(repo)) == ["CartTest"]


def test_an_abstract_test_is_run_through_a_subclass(shop):
    tests = {
        TESTS + "Contract.java": junit("Contract", "new Cart();", "abstract class {}<T extends Number>"),
        TESTS + "Middle.java": "package shop; abstract class Middle<T extends Long> extends Contract<T> {}",
        TESTS + "LongTest.java": "package shop; class LongTest extends shop.Middle<Long> {}",
        TESTS + "Unused.java": junit("Unused", "new Cart();", "abstract class {}"),
    }
    shop.commit("Add tests", tests)
    shop.write({CART: cart(total=6)})
    assert {name: test.run_as for name, test in suggested(shop).items()} == {"Contract": "shop.LongTest"}


@pytest.mark.parametrize(
    ("build_files", "folder", "command"),
    [
        ({"BUILD": ""}, "src/test", None),
        ({"pom.xml": "", "mvnw": ""}, "src/test", "./mvnw test -Dtest=CartTest"),
        (
            {"pom.xml": "<!-- <module>demo</module> -->", "demo/pom.xml": ""},
            "demo/src/test",
            "mvn -f ./demo test -Dtest=CartTest",
        ),
        (
            {"pom.xml": "<module>a,b</module>", "a,b/pom.xml": ""},
            "a,b/src/test",
            "mvn test -Dtest=CartTest -Dsurefire.failIfNoSpecifiedTests=false",
        ),
        ({"build.gradle": "", "gradlew": ""}, "src/integrationTest", "./gradlew integrationTest --tests CartTest"),
        (
            {"app/build.gradle": "", "app/src/main/AndroidManifest.xml": ""},
            "app/src/test",
            "gradle -p app testDebugUnitTest --tests CartTest",
        ),
        ({"app/build.gradle": ""}, "app/src/androidTest", None),
    ],
)
def test_the_command_suits_the_build(shop, build_files, folder, command):
    shop.commit("Add a test", {f"{folder}/java/shop/CartTest.java": junit("CartTest"), **build_files})
    shop.write({CART: cart(total=6)})
    assert api.check(shop.path).tests.command == command


# In this build, `base` has no test that matters, and the folder of `web` would be a command if it were not quoted.
WEB = "apps/it's a $(web)"
PRICE = f"core/{MAIN}Price.java"
MODULES = {
    f"base/{MAIN}Base.java": "package shop; public class Base {}",
    f"base/{TESTS}BaseTest.java": junit("BaseTest"),
    PRICE: "package shop;\npublic class Price extends Base {\n    int net() { return 1; }\n}\n",
    f"core/{TESTS}PriceTest.java": junit("PriceTest", "new Price().net();"),
    f"core/{TESTS}OtherTest.java": junit("OtherTest"),
    f"core/extra/{TESTS}ExtraTest.java": junit("ExtraTest"),
    f"{WEB}/{TESTS}Page.java": junit("Page", "new Price();", "public abstract class {}"),
    f"{WEB}/{TESTS}HomeTest.java": "package shop; public class HomeTest extends Page {}",
}


def run_suggested_command(repo, build_files, **variables):
    """Return the names of the tests that ran."""
    repo.commit("Start", {PRICE: MODULES[PRICE]})
    repo.commit("Add the rest", MODULES | build_files)
    repo.write({PRICE: MODULES[PRICE].replace("1", "2")})
    command = api.check(repo.path).tests.command
    done = subprocess.run(["sh", "-c", command], cwd=repo.path, env=os.environ | variables, capture_output=True)
    assert done.returncode == 0, (command, done.stdout.decode()[-3000:], done.stderr.decode()[-3000:])
    return {path.stem.removeprefix("TEST-shop.") for path in repo.path.rglob("TEST-*.xml")}


def pom(name, inside=""):
    coordinates = f"<groupId>shop</groupId><artifactId>{name}</artifactId><version>1</version>"
    return f"<project><modelVersion>4.0.0</modelVersion>{coordinates}{inside}</project>"


def module_pom(name, needs=None):
    """The plugins are in the versions that Debian has."""
    plugins = ""
    for plugin in ("resources", "compiler", "surefire"):
        folders = (DEBIAN_MAVEN / f"org/apache/maven/plugins/maven-{plugin}-plugin").iterdir()
        version = max((folder.name for folder in folders), key=lambda name: list(map(int, name.split("."))))
        plugins += f"<plugin><artifactId>maven-{plugin}-plugin</artifactId><version>{version}</version></plugin>"
    artifacts = [("junit", "junit", "4.x"), *([("shop", needs, "1")] if needs else [])]
    dependency = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
    dependencies = "".join(dependency.format(*artifact) for artifact in artifacts)
    return pom(name, f"<dependencies>{dependencies}</dependencies><build><plugins>{plugins}</plugins></build>")


def test_maven_runs_just_the_suggested_tests_in_a_build_of_many_modules(repo, tmp_path):
    require(shutil.which("mvn") and (DEBIAN_MAVEN / "org/apache/maven/surefire").exists(), "Maven with Surefire")
    mirror = f"<mirror><id>debian</id><mirrorOf>*</mirrorOf><url>{DEBIAN_MAVEN.as_uri()}</url></mirror>"
    local = f"<localRepository>{tmp_path}/m2</localRepository>"
    modules = "<packaging>pom</packaging><modules>{}</modules>"
    build_files = {
        "settings.xml": f"<settings>{local}<mirrors>{mirror}</mirrors></settings>",
        ".mvn/maven.config": "-B -s settings.xml -Dmaven.compiler.source=8 -Dmaven.compiler.target=8",
        "pom.xml": pom("all", modules.format("<module>base</module><module>core/</module><module>apps</module>")),
        "apps/pom.xml": pom("apps", modules.format(f"<module>{WEB.removeprefix('apps/')}</module>")),
        "base/pom.xml": module_pom("base"),
        "core/pom.xml": module_pom("core", needs="base"),
        "core/extra/pom.xml": module_pom("extra"),
        f"{WEB}/pom.xml": module_pom("web", needs="core"),
    }
    assert run_suggested_command(repo, build_files) == {"PriceTest", "HomeTest"}


def test_gradle_runs_just_the_suggested_tests_in_a_build_of_many_projects(repo, tmp_path):
    path = f"{GRADLE}{os.pathsep}{os.environ['PATH']}"
    require(shutil.which("gradle", path=path) and Path(JUNIT[0]).exists(), "Gradle with JUnit")
    build_files = {
        "gradle.properties": "org.gradle.daemon=false\n",
        "settings.gradle": f"""
            include 'base', 'core', 'core:extra', 'shop-web'
            project(':shop-web').projectDir = file('''{WEB}''')""",
        "build.gradle": f"""
            subprojects {{ apply plugin: 'java-library'; dependencies {{ testImplementation files({JUNIT}) }} }}
            project(':core') {{ dependencies {{ api project(':base') }} }}
            project(':shop-web') {{ dependencies {{ api project(':core') }} }}""",
    }
    ran = run_suggested_command(repo, build_files, PATH=path, GRADLE_USER_HOME=str(tmp_path / "gradle"))
    assert ran == {"PriceTest", "HomeTest"}
