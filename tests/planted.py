"""Made-up data sets in which the faulty rows can be told apart, by their metrics and by their code."""

import numpy as np

from bugcast.java.class_metrics import ClassMetrics
from bugcast_training.studies.samples import Samples

_CALLS = ["open", "read", "size", "close", "flush", "reset"]


def source(name, faulty, random):
    calls = "".join(f"{call}(n);" for call in random.choice(_CALLS, 4))
    body = "while (n > 0) { lock(n); unlock(n); }" if faulty else "if (n > 0) { get(n); put(n); }"
    return f"package p; class {name} {{ void run(int n) {{ {body} {body} {calls} }} }}".encode()


def planted(rows, seed):
    random = np.random.default_rng(seed)
    faulty = random.random(rows) < 0.4
    metrics = random.integers(1, 10, (rows, 20)).astype(float)
    metrics[:, :8] += 8 * faulty[:, None]
    names = np.array([f"p.C{row}" for row in range(rows)])
    sources = [source(f"C{row}", is_faulty, random) for row, is_faulty in enumerate(faulty)]
    return Samples("planted", list(ClassMetrics._fields), metrics, faulty, metrics[:, 10], {"name": names}, sources)


def write_release(folder, release, samples):
    """As PROMISE has it, with `name` twice."""
    lines = [",".join(["name", "version", "name", *samples.columns, "bug"])]
    (folder / "sources" / release / "any/where").mkdir(parents=True)
    for name, metrics, faulty, text in zip(
        samples.texts["name"], samples.metrics, samples.faulty, samples.sources, strict=True
    ):
        lines.append(",".join(map(str, ["demo", "1.0", name, *metrics, 2 * int(faulty)])))
        (folder / "sources" / release / f"any/where/{name[2:]}.java").write_bytes(text)
    (folder / f"{release}.csv").write_text("\n".join(lines) + "\n")
