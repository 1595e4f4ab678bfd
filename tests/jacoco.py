"""Coverage reports made by the real JaCoCo, from Debian's libjacoco-java."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from conftest import require

JARS = [Path(f"/usr/share/java/{name}.jar") for name in ("org.jacoco.core", "org.jacoco.report", "asm-all")]
RUNNER = Path(__file__).with_name("Jacoco.java")


def make_report(report, modules, javac_options=()):
    """`modules` maps each module's name to its folder, and to the statements that stand for its tests."""
    require(shutil.which("javac") and all(jar.exists() for jar in JARS), "A JDK or libjacoco-java")
    report.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        arguments = []
        for name, (folder, statements) in modules.items():
            classes = Path(scratch, name)
            classes.mkdir()
            main = classes / "Run.java"
            main.write_text(
                f"package shop; public class Run {{ public static void main(String[] a) {{ {statements} }} }}"
            )
            sources = (folder / "src/main").rglob("*.java")
            # JaCoCo 0.8.6 cannot read the sealed classes of Java 17.
            subprocess.run(["javac", "--release", "16", *javac_options, "-d", classes, main, *sources], check=True)
            arguments += [name, classes]
        class_path = os.pathsep.join(map(str, JARS))
        subprocess.run(["java", "-cp", class_path, RUNNER, report, "shop.Run", *arguments], check=True)
    return report
