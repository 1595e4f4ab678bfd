"""These tests cover the measures, the tables and the protocols of `bugcast study`, and whole studies."""

import csv
import io
import json

import numpy as np
import pytest
from sklearn import metrics

from bugcast.support.errors import BugcastError
from bugcast_training.studies import runner
from bugcast_training.studies.measures import Prediction, bootstrap_weights, measures
from bugcast_training.studies.protocols import model_inputs, safest_protocol, split_into_folds
from bugcast_training.studies.samples import Samples
from bugcast_training.studies.tables import read_table
from bugcast_training.studies.trial import Options
from planted import planted_samples, write_release
from repos import CART, cart, java, method


@pytest.fixture(autouse=True)
def _own_store(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def test_measures_agree_with_scikit_learn_under_any_weights():
    random = np.random.default_rng(0)
    faulty = random.random(80) < 0.3
    scores = random.integers(0, 9, 80) / 8
    flagged = scores >= 0.5
    weights = bootstrap_weights(groups=np.arange(80) // 2, resamples=3)
    measured = measures(faulty, Prediction(scores, ranks=scores, is_flagged=flagged), None, weights)
    for resample, weight in enumerate(weights):
        assert (weight[::2] == weight[1::2]).all()
        assert {name: values[resample] for name, values in measured.items()} == pytest.approx(
            {
                "f1": metrics.f1_score(faulty, flagged, sample_weight=weight),
                "auc": metrics.roc_auc_score(faulty, scores, sample_weight=weight),
                "mcc": metrics.matthews_corrcoef(faulty, flagged, sample_weight=weight),
                "weighted_f1": metrics.f1_score(faulty, flagged, average="weighted", sample_weight=weight),
                "accuracy": metrics.accuracy_score(faulty, flagged, sample_weight=weight),
                "precision": metrics.precision_score(faulty, flagged, sample_weight=weight),
                "recall": metrics.recall_score(faulty, flagged, sample_weight=weight),
            }
        )


def test_pofb20_by_probability_and_per_line():
    faulty = np.array([True, True, True, False])
    scores = np.array([0.9, 0.6, 0.5, 0.1])
    loc = np.array([20, 10, 10, 60])
    measured = measures(faulty, Prediction(scores, ranks=scores, is_flagged=faulty), loc, np.ones((1, 4)))
    assert measured["pofb20"][0] == pytest.approx(1 / 3)
    assert measured["pofb20_per_line"][0] == pytest.approx(2 / 3)


def table_from(tmp_path, text, **options):
    (tmp_path / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_table(tmp_path / "t.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        '"Hash","LongName","Parent","CC","LOC","Number of Bugs"\n'
        '"1e5","a.B.f(I)V","a.B","0.5","10","2"\n"22","g","a","1.25","3","0"\n',
        "\ufeffLONGNAME;cc;Loc;number of bugs\r\na.B.f(I)V;0,5;10;2\r\n;;;\r\n\r\ng;1,25;3;0\r\n",
        "My data\n\n,Class,Method,CC,LOC,FLAG,DEFECTIVE,\n"
        "0,a.B,a.B.f(I)V,.5,10,NORMAL,TRUE,\n1,a,g,1.25,3,SETTER,false,\n",
        "name\tversion\tname\tbug\tcc\tloc\nant\t1.6\ta.B.f(I)V\t1\t0.5\t1e1\nant\t1.6\tg\t0\t1.25\t3.0\n",
    ],
    ids=["bughunter", "spreadsheet", "elff", "promise"],
)
def test_tables_as_people_save_them(tmp_path, text):
    table = table_from(tmp_path, text)
    assert table.columns == ["cc", "loc"]
    assert table.metrics.tolist() == [[0.5, 10], [1.25, 3]]
    assert table.is_faulty.tolist() == [True, False]
    assert table.identifiers["name"].tolist() == ["a.B.f(I)V", "g"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "--label"),
        ("a,bug\n", "no rows"),
        ("name,a,bug\nx,1,0\nTotal:,1,0\n", "line 3 sums up"),
        ("a,bug\n1,0\n,1\n", "line 3, column 'a'"),
        ("a,bug\n1,0\nNaN,1\n", "'NaN'"),
        ("a,bug\n1,maybe\n", "'maybe'"),
        ("a,b,bug\n1,0\n", "line 2 has 2 cells"),
        ("a;bug\n1,234;0\n2;1\n", "decimals or thousands"),
        ("a;b;bug\n1.234;0,5;0\n", "decimals or thousands"),
        ("a,date,bug\n1,01/02/2024,0\n", "not a time"),
        ("a,bug\n1,0\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_table_names_the_cause(tmp_path, text, cause):
    with pytest.raises(BugcastError, match=cause):
        table_from(tmp_path, text)


@pytest.fixture
def leaky(tmp_path):
    """Write a table whose metrics are noise. The hash gives the label away, and so does having seen the method."""
    random = np.random.default_rng(0)
    lines = ["Hash,LongName,Time,a,b,c,constant,Number of Bugs"]
    for name in range(80):
        values = random.integers(0, 1000, 3)
        faulty = random.integers(2)
        lines += [f"h{faulty},m{name},{name},{','.join(map(str, values))},7,{faulty}"] * 4
    (tmp_path / "<b>leaky.csv").write_text("\n".join(lines))
    return tmp_path / "<b>leaky.csv"


def test_the_protocols(leaky):
    table = read_table(leaky)
    assert model_inputs(table, "paper").columns == ["hash", "name", "a", "b", "c"]
    assert model_inputs(table, safest_protocol(table)).columns == ["a", "b", "c"]
    names = table.identifiers["name"]
    time = table.identifiers["time"]
    assert all(not set(names[train]) & set(names[test]) for train, test in split_into_folds(table, "grouped", 10, 0))
    assert all(time[train].max() < time[test].min() for train, test in split_into_folds(table, "time", 10, 0))


def test_the_ladder_exposes_a_leak_and_the_default_has_none(leaky, bugcast):
    arguments = "study", "dnn", leaky, "--model", "knn", "--folds", 5, "--format", "json"
    auc = {row["protocol"]: row["auc"] for row in bugcast(*arguments, "--protocol", "all").json["results"]}
    assert min(auc["paper"], auc["random"]) > 0.8
    assert max(auc["grouped"], auc["time"]) < 0.65
    assert [row["protocol"] for row in bugcast(*arguments).json["results"]] == ["time"]


def test_tuning_and_the_kernel_sweep_stand_beside_the_untuned_network(leaky, bugcast, tmp_path):
    options = "--tune", 2, "--kernel", 5, "--epochs", 1, "--folds", 2, "--out", tmp_path / "out"
    assert "dnn-17 tuned" in bugcast("study", "dnn", leaky, *options).out
    results = json.loads((tmp_path / "out/results.json").read_text())["results"]
    assert [row["model"] for row in results] == ["dnn-17", "dnn-17 kernel 5", "dnn-17 tuned"]
    assert set(results[2]["chosen"][0]) == {"epochs", "batch", "learning_rate", "dropout"}
    page = (tmp_path / "out/report.html").read_text()
    assert "&lt;b&gt;leaky" in page
    assert "<b>" not in page


@pytest.fixture
def releases(tmp_path):
    write_release(tmp_path, "demo-1", planted_samples(60, 0))
    write_release(tmp_path, "demo-2", planted_samples(50, 1))
    return "study", "promise", "--data", tmp_path, "--sources", tmp_path / "sources"


def test_a_promise_study(releases, bugcast, tmp_path):
    options = "--pair", "demo-1:demo-2", "--repeats", 2, "--epochs", 10, "--format", "json", "--out", tmp_path / "out"
    report = bugcast(*releases, *options).json
    (row,) = report["results"]
    assert (row["model"], row["dataset"], row["rows"], row["repeats"]) == ("cnn-mlp", "demo-1:demo-2", 50, 2)
    assert 0.9 < row["auc"] <= row["intervals"]["auc"][1]
    all_buggy, *by_size = report["baselines"]
    assert all_buggy["f1"] == pytest.approx(2 * row["faulty"] / (50 + row["faulty"]), abs=1e-4)
    assert all_buggy["p_auc"] < 0.05
    assert [baseline["model"] for baseline in by_size] == ["size-only", "smallest-first"]
    page = (tmp_path / "out/report.html").read_text()
    assert all(words in page for words in ("ROC and effort curves", "Confusion matrices", "95% interval"))


def test_an_interrupted_study_resumes_and_ends_like_an_unbroken_one(releases, bugcast, monkeypatch, tmp_path):
    arguments = *releases, "--pair", "demo-1:demo-2", "--model", "tr-rf", "--repeats", 4, "--format", "json"
    seeds = []
    run_trial = runner.run_trial

    def interrupt_the_third_trial(learner, trial):
        seeds.append(trial.seed)
        if len(seeds) == 3:
            raise KeyboardInterrupt
        return run_trial(learner, trial)

    monkeypatch.setattr(runner, "run_trial", interrupt_the_third_trial)
    assert bugcast(*arguments).code == 130
    (resumed,) = bugcast(*arguments).json["results"]
    assert seeds == [42, 43, 44, 44, 45]
    (unbroken,) = bugcast(*arguments, "--out", tmp_path / "other").json["results"]
    assert resumed["intervals"] == unbroken["intervals"]


def test_a_job_keeps_the_key_under_which_released_versions_stored_its_outcome():
    samples = Samples(
        name="t",
        columns=["a"],
        metrics=np.array([[1.0], [2.0]]),
        is_faulty=np.array([True, False]),
        identifiers={"name": np.array(["x", "y"])},
        sources=[b"class X {}", b""],
    )
    options = Options(epochs=100, changes={"kernel": 5})
    job = runner.Job("dnn-17", samples, samples.unlabelled(), 42, options, runner.Tuning("time", attempts=3))
    assert job.key.hex() == "a44e3bf10016ca6c76a48b00ad12eba8db5e4a45e2aa443dbc7c7ebb20d8f02b"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "--pair"),
        (["--pair", "demo-1"], "two releases"),
        (["--pair", "demo-1:demo-1"], "same data"),
        (["--pair", "demo-1:demo-9"], "demo-9.csv"),
        (["--pair", "demo-1:demo-2", "--model", "bert"], "--model"),
        (["--pair", "demo-1:empty"], "declares only 0 of"),
    ],
)
def test_a_bad_study_gets_one_line(releases, bugcast, tmp_path, options, cause):
    (tmp_path / "sources/empty").mkdir()
    (tmp_path / "empty.csv").write_text((tmp_path / "demo-1.csv").read_text())
    assert cause in bugcast(*releases, *options).refusal


def test_a_table_of_methods_before_and_after_each_fix(repo, bugcast):
    repo.commit("Start", {CART: cart()})
    grown = java("Cart", method("add", extra="        check();\n"), method("total"), method("clear"))
    repo.commit("fix: the metrics stay the same, so the rows cancel", {CART: cart(total=1)})
    start = repo.commit("refactor: back", {CART: cart()})
    fix = repo.commit("fix: check first", {CART: grown})
    repo.commit("feat: not a fix", {CART: cart()})
    rows = list(csv.DictReader(io.StringIO(bugcast("study", "table", repo.path).out)))
    assert [(row["Hash"], row["loc"], row["Number of Bugs"]) for row in rows] == [(start, "7", "1"), (fix, "8", "0")]
    assert {row["LongName"] for row in rows} == {"src.main.java.shop.Cart.add(int)"}
