"""Which files are production code, by their path and by their text."""

import pytest

from bugcast.java.class_facts import class_facts
from bugcast.java.header import Header
from bugcast.java.layout import certain_kind, kind_of, not_production
from bugcast.java.outline import outline

TEST, GENERATED, VENDORED = "test code", "generated code", "vendored code"


def header_of(source):
    header = outline(source.encode(), "utf-8").header
    assert class_facts(source.encode(), "utf-8").header == header
    return header


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("src/test/java/shop/A.java", TEST),
        ("java/vector/src/test/java/org/shop/A.java", TEST),
        ("lang/java/ipc/src/test/java/org/shop/A.java", TEST),
        ("sdks/java/io/kafka/src/test/java/org/shop/A.java", TEST),
        ("net/src/test/org/shop/A.java", TEST),
        ("app/src/androidTestDebug/java/shop/A.java", TEST),
        ("app/src/testFree/java/shop/A.java", TEST),
        ("core/src/testFixtures/java/shop/A.java", TEST),
        ("core/src/integration-test/java/shop/A.java", TEST),
        ("aws/src/integration/java/shop/A.java", TEST),
        ("core/src/jmh/java/shop/A.java", TEST),
        ("plugin/src/it/sample/src/main/java/shop/A.java", TEST),
        ("plugin/src/test/resources/sample/src/main/java/shop/A.java", TEST),
        ("integration-tests/app/src/main/java/shop/A.java", TEST),
        ("testsuite-http/src/main/java/shop/A.java", TEST),
        ("shop-test-utils/src/main/java/shop/A.java", TEST),
        ("testkit/src/main/java/shop/A.java", TEST),
        ("shop-testing/main/java/shop/A.java", TEST),
        ("javatests/com/shop/A.java", TEST),
        ("test/A.java", TEST),
        ("core/src/generated/java/shop/A.java", GENERATED),
        ("core/src/main/thrift-gen-java/shop/A.java", GENERATED),
        ("third_party/json/src/main/java/json/A.java", VENDORED),
        ("src/main/resources/archetype/src/main/java/A.java", "a resource"),
        ("src/main/java/module-info.java", "a package or module descriptor"),
    ],
)
def test_some_paths_settle_it_without_the_text(path, kind):
    assert certain_kind(path) == not_production(path) == kind_of(path, Header("shop")) == kind


@pytest.mark.parametrize(
    ("path", "package", "kind"),
    [
        ("A.java", "", None),
        ("java/vector/src/main/java/org/shop/A.java", "org.shop", None),
        ("sdks/java/io/kafka/src/main/java/org/shop/test/A.java", "org.shop.test", None),
        ("app/src/debug/java/shop/vendor/A.java", "shop.vendor", None),
        ("app/src/latest/java/shop/A.java", "shop", None),
        ("src/main/java/stats/ChiSquareTest.java", "stats", None),
        ("runtime/main/java/shop/testing/TestRoot.java", "shop.testing", None),
        ("ab-test/src/main/java/shop/A.java", "shop", None),
        ("ab-testing/src/main/java/shop/A.java", "shop", None),
        ("spring-test/src/main/java/org/shop/A.java", "org.shop", None),
        ("contests/src/main/java/shop/A.java", "shop", None),
        ("gen/src/main/java/shop/A.java", "shop", None),
        ("services/vendor/src/main/java/shop/A.java", "shop", None),
        ("services/vendor/src/shop/A.java", "shop", None),
        ("services/vendor/api/src/main/java/shop/vendor/api/A.java", "shop.vendor.api", None),
        ("src/de/acme/vendor/A.java", "de.acme.vendor", None),
        ("src/it/acme/A.java", "it.acme", None),
        ("src/shop/gen/A.java", "shop.gen", None),
        ("src/shop/resources/A.java", "shop.resources", None),
        ("java/com/shop/thirdparty/A.java", "com.shop.thirdparty", None),
        ("core/test/org/shop/A.java", "org.shop", TEST),
        ("io/tests/shop/A.java", "shop", TEST),
        ("org.shop.core.test/src/org/shop/A.java", "org.shop", TEST),
        ("java/core/generated/shop/A.java", "shop", GENERATED),
        ("app/gen/com/shop/R.java", "com.shop", GENERATED),
        ("java/third_party/lib/shop/A.java", "shop", VENDORED),
        ("vendor/json/src/main/java/json/A.java", "json", VENDORED),
        ("vendor/json/A.java", "another.name", VENDORED),
    ],
)
def test_only_folders_above_the_package_count(path, package, kind):
    assert certain_kind(path) is None
    assert kind_of(path, Header(package)) == not_production(path) == kind


def test_the_declared_package_overrules_the_guess():
    path = "java/shop/vendor/A.java"
    assert not_production(path) == kind_of(path, Header("")) == VENDORED
    assert kind_of(path, Header("shop.vendor")) is None


@pytest.mark.parametrize(
    ("name", "kind"),
    [("CartTest", TEST), ("CartIT", TEST), ("TestCart", TEST), ("Contest", None), ("Testament", None), ("AUDIT", None)],
)
def test_tests_beside_the_code_are_guessed_by_their_name(name, kind):
    assert not_production(f"java/com/shop/{name}.java") == kind


@pytest.mark.parametrize("folder", ["java/shop", "src/main/java/shop"])
@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("import org.junit.Test; class A { @Test public void adds() { } }", TEST),
        ("import org.junit.jupiter.params.*; class A { class In { @ParameterizedTest void adds(int n) { } } }", TEST),
        ("import org.testng.annotations.Test; @Test class A { }", TEST),
        ("class A { @org.junit.Test public void adds() { } }", TEST),
        ("import junit.framework.TestCase; class A extends TestCase { public void testAdds() { } }", TEST),
        ("import lab.Test; class A { @Test void blood() { } }", None),
        ("import org.junit.rules.TestRule; class A implements TestRule { }", None),
        ("import org.junit.jupiter.api.Test; @Test @interface A { }", None),
        ("import junit.framework.TestCase; abstract class A extends TestCase { void setUp() { } }", None),
        ('// import org.junit.Test;\nclass A { String sample = "@org.junit.Test void f() { }"; }', None),
    ],
)
def test_a_file_that_declares_tests_is_a_test_wherever_it_stands(folder, code, kind):
    assert kind_of(f"{folder}/A.java", header_of(f"package shop; {code}")) == kind


@pytest.mark.parametrize(
    ("path", "package", "kind"),
    [
        ("java/shop/CartTestUtil.java", "shop", TEST),
        ("java/shop/testing/Carts.java", "shop.testing", TEST),
        ("java/shop/Runner.java", "shop", None),
        ("spring-test/src/main/java/shop/test/TestContext.java", "shop.test", None),
        ("src/junit/runner/TestRunner.java", "junit.runner", None),
    ],
)
def test_importing_junit_makes_a_helper_of_tests_but_not_a_library_for_testing(path, package, kind):
    assert kind_of(path, header_of(f"package {package}; import static org.junit.Assert.*; class A {{ }}")) == kind


@pytest.mark.parametrize(
    "template", ["/* {} */\npackage shop;\nclass A {{ }}", "package shop;\n/** {} */\nclass A {{ }}"]
)
@pytest.mark.parametrize(
    ("comment", "is_generated"),
    [
        ("Generated by the protocol buffer compiler.  DO NOT EDIT!", True),
        ("Code generated by tables.py. DO NOT EDIT.", True),
        ("Copyright the shop\n * Generated code, do not modify", True),
        ("DO NOT EDIT THIS FILE - it is machine generated", True),
        ("Autogenerated by Thrift Compiler (0.20.0)", True),
        ("automatically generated by the FlatBuffers compiler", True),
        ("This file is generated by jOOQ.", True),
        ("This file was generated by the Eclipse Implementation\n * of JAXB, v4.", True),
        ("A port.\n * <p>This class was generated by Apache CXF 4.0", True),
        ("A service.\n * <Br> This class was generated by the JAX-WS RI.", True),
        ("This file was auto-generated from WSDL", True),
        ("The following code was generated by CUP v0.11b", True),
        ("Generated from Sum.g4 by ANTLR 4.13", True),
        ("$ANTLR 3.5 Sum.g", True),
        ("Generated By:JavaCC: Do not edit this line.", True),
        ("NOTE: This class is auto generated by OpenAPI Generator.", True),
        ("Sums.\n * @generated", True),
        ("Reads generated files; do not edit them.", False),
        ("Generated ids are kept here. Do not modify.", False),
        ("The base of the parsers that are\n * generated by ANTLR.", False),
        ("Code generated by ANTLR calls this class.", False),
        ("Generated by the scheduler when a job ends. Do not modify the list that it holds.", False),
        ("This file was originally generated by JavaCC, and is now kept by hand.", False),
        ("This Java source file was generated by the Gradle 'init' task.", False),
        ("TODO Auto-generated constructor stub", False),
        ("Adds {@code @Generated} to each class.", False),
    ],
)
def test_a_notice_must_say_that_this_very_file_is_generated(template, comment, is_generated):
    header = header_of(template.format(comment))
    assert kind_of("src/main/java/shop/A.java", header) == (GENERATED if is_generated else None)


@pytest.mark.parametrize(
    ("source", "is_generated"),
    [
        ("// Generated by tables.py\n//\n// Do not edit.\nclass A { }", True),
        ('@javax.annotation.Generated("tool") class A { }', True),
        ("class A { @Generated void f() { } }", False),
        ("import lombok.Generated; @Generated class A { }", False),
        ("/** @generated */ class A { /** @generated NOT */ void f() { } }", False),
        ('class A { String banner = "// Generated by protoc. DO NOT EDIT!"; }', False),
    ],
)
def test_other_marks_of_generated_code(source, is_generated):
    assert header_of(source).is_generated is is_generated
