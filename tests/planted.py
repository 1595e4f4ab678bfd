"""Make up data sets in which the faulty rows can be told apart, both by their metrics and by their code."""

import numpy as np

from bugcast.java.class_metrics import ClassMetrics
from bugcast_training.studies.samples import Samples

_FAULTY_CODE = "while (n > 0) { lock(n); unlock(n); }"
_CLEAN_CODE = "if (n > 0) { get(n); put(n); }"
_NEUTRAL_CALLS = ["open", "read", "size", "close", "flush", "reset"]


def class_source(name, is_faulty, random):
    noise = "".join(f"{call}(n);" for call in random.choice(_NEUTRAL_CALLS, 4))
    signal = _FAULTY_CODE if is_faulty else _CLEAN_CODE
    return f"package p; class {name} {{ void run(int n) {{ {signal} {signal} {noise} }} }}".encode()


def planted_samples(row_count, seed):
    """Make classes of which about 40% are faulty. Those have higher values of the first eight metrics."""
    random = np.random.default_rng(seed)
    is_faulty = random.random(row_count) < 0.4
    columns = list(ClassMetrics._fields)
    metrics = random.integers(1, 10, (row_count, len(columns))).astype(float)
    metrics[is_faulty, :8] += 8
    return Samples(
        name="planted",
        columns=columns,
        metrics=metrics,
        is_faulty=is_faulty,
        loc=metrics[:, columns.index("loc")],
        identifiers={"name": np.array([f"p.C{row}" for row in range(row_count)])},
        sources=[class_source(f"C{row}", is_faulty[row], random) for row in range(row_count)],
    )


def write_release(folder, release, samples):
    """Write a source tree, and a table in PROMISE's form, which has the column `name` twice."""
    source_folder = folder / "sources" / release / "any/where"
    source_folder.mkdir(parents=True)
    lines = [",".join(["name", "version", "name", *samples.columns, "bug"])]
    for row, name in enumerate(samples.identifiers["name"]):
        bug_count = 2 if samples.is_faulty[row] else 0
        cells = ["demo", "1.0", name, *samples.metrics[row], bug_count]
        lines.append(",".join(str(cell) for cell in cells))
        (source_folder / f"{name.removeprefix('p.')}.java").write_bytes(samples.sources[row])
    (folder / f"{release}.csv").write_text("\n".join(lines) + "\n")
