import pytest

from bugcast.project.modules import Modules

SOURCE = "src/main/java/shop/Cart.java"


@pytest.mark.parametrize(
    ("build_files", "path", "name", "build_system"),
    [
        (["pom.xml"], SOURCE, "(root module)", "maven"),
        (["pom.xml", "a/pom.xml", "a/b/pom.xml"], f"a/b/{SOURCE}", "a/b", "maven"),
        (["pom.xml", "a/pom.xml"], f"ab/{SOURCE}", "(root module)", "maven"),
        (["settings.gradle.kts", "a/build.gradle.kts"], "a/code/Cart.java", "a", "gradle"),
        (["settings.gradle", "web/web.gradle"], "web/code/Cart.java", "web", "gradle"),
        (["settings.gradle", "web/shop-web.gradle"], "web/code/Cart.java", "web", "gradle"),
        (["settings.gradle", "web/publishing.gradle"], "web/code/Cart.java", "(root module)", "gradle"),
        (["settings.gradle", "build.gradle"], f"connect/api/{SOURCE}", "connect/api", "gradle"),
        (["settings.gradle", "build.gradle"], f"src/core/{SOURCE}", "src/core", "gradle"),
        (["settings.gradle", "a/build.gradle"], f"a/src/test/resources/x/{SOURCE}", "a", "gradle"),
        (["build.gradle"], f"extra/{SOURCE}", "(root module)", "gradle"),
        (["BUILD", "java/shop/BUILD.bazel"], "java/shop/cart/Cart.java", "java/shop", "bazel"),
        (["pom.xml", "a/pom.xml", "a/src/shop/BUILD"], "a/src/shop/Cart.java", "a", "maven"),
        (["build.gradle", "java/shop/BUILD"], "java/shop/Cart.java", "java/shop", "bazel"),
        (["build.xml", "a/pom.xml"], "java/shop/Cart.java", "(no module)", None),
    ],
)
def test_a_file_belongs_to_the_module_of_the_nearest_build_file(repo, build_files, path, name, build_system):
    repo.write(dict.fromkeys([*build_files, path], ""))
    for modules in (Modules.on_disk(repo.path), Modules.among([*build_files, path])):
        module = modules.of(path)
        assert (module.name, module.build_system) == (name, build_system)


def test_a_folder_called_build_is_no_build_file(repo):
    repo.write({"java/BUILD/notes.txt": ""})
    assert Modules.on_disk(repo.path).of("java/gone/Cart.java").name == "(no module)"
