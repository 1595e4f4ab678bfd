"""Every model of both papers must pass these tests."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from bugcast_training.networks.structures import STRUCTURES
from bugcast_training.studies.names import CODE_MODELS, TABLE_MODELS
from bugcast_training.studies.runner import learners
from bugcast_training.studies.trial import Options, Trial
from planted import planted_samples

TRAIN = planted_samples(96, seed=0)
TEST = planted_samples(192, seed=1)
EPOCHS_OF_SLOW_LEARNERS = {"dnn-14": 150, "qiao": 150, "cbil": 60}


def chances(model, train, test, store=None, seed=0, **options):
    # The test rows keep their labels here, so that a model which looked at them would be caught.
    trial = Trial(train, test, seed, Options(EPOCHS_OF_SLOW_LEARNERS.get(model, 15), **options), store)
    with warnings.catch_warnings(action="ignore"):
        return learners()[model](trial).chances()


def shuffled(samples, seed):
    return replace(samples, is_faulty=np.random.default_rng(seed).permutation(samples.is_faulty))


def test_the_names_offered_are_the_models_there_are():
    assert set(learners()) == {*CODE_MODELS, *TABLE_MODELS}
    assert len(TABLE_MODELS) == 30
    assert len(set(STRUCTURES.values())) == 17


@pytest.mark.parametrize("model", [*CODE_MODELS, *TABLE_MODELS])
def test_learns_a_planted_signal_and_nothing_from_shuffled_labels(model, tmp_path):
    predicted = chances(model, TRAIN, TEST, tmp_path)
    assert predicted.shape == (len(TEST),)
    assert ((predicted >= 0) & (predicted <= 1)).all()
    assert roc_auc_score(TEST.is_faulty, predicted) > 0.9

    shuffled_test = shuffled(TEST, seed=2)
    guessed = chances(model, shuffled(TRAIN, seed=3), shuffled_test, tmp_path)
    assert roc_auc_score(shuffled_test.is_faulty, guessed) == pytest.approx(0.5, abs=0.13)


@pytest.mark.parametrize("model", ["cnn-mlp", "lstm", "dp-hnn", "acgdp", "dnn-17"])
def test_a_prediction_depends_on_the_seed_and_not_on_the_other_test_rows(model):
    long_source = b"class L { void f(int n) {" + b"novel(n);" * 70 + b"} }"
    few = TEST.take(np.arange(8))
    extreme_metrics = np.full(20, 900.0)
    with_odd_last_row = replace(
        few, sources=[*few.sources[:7], long_source], metrics=np.vstack([few.metrics[:7], extreme_metrics])
    )
    first = chances(model, TRAIN, few)
    np.testing.assert_allclose(chances(model, TRAIN, with_odd_last_row)[:7], first[:7], atol=1e-5)
    assert not np.array_equal(chances(model, TRAIN, few, seed=1), first)


def test_early_stopping_still_learns():
    assert roc_auc_score(TEST.is_faulty, chances("cnn-mlp", TRAIN, TEST, early_stopping=True)) > 0.9


def test_the_three_orderings():
    from bugcast_training.networks.layers import Orderings

    image = np.array(Orderings(5)(np.arange(5.0)[None]))
    assert image[0, :, :, 0].tolist() == [[0, 1, 2, 3, 4], [4, 3, 2, 1, 0], [0, 1, 4, 3, 2]]


def test_a_file_as_a_graph_and_as_subtrees():
    from bugcast_training.studies.code_views import graph_of, subtrees_of

    source = b"class A { void f(long n) { g(n); if (n > 0) h(); } void g() { } }"
    nodes = graph_of(source)
    labels = [node.label for node in nodes]
    assert labels[:8] == ["A", "f", "n", "long", "expression_statement", "g", "if", "binary_expression"]
    assert (nodes[5].parent, nodes[5].data_source, nodes[5].callee) == (4, 2, len(nodes) - 1)
    assert (nodes[6].control_source, nodes[7].data_source) == (4, 5)
    assert subtrees_of(source, 16)[1:4] == [
        (["f", "n", "long"], [3, 2, 1]),
        (["expression_statement", "g"], [2, 1]),
        (["if", "binary_expression"], [2, 1]),
    ]


@pytest.mark.parametrize(("name", "shape"), [("Conv1D", (2, 7, 3)), ("Conv2D", (2, 3, 7, 2))])
@pytest.mark.parametrize("kernel", [1, 2, 3, 5])
def test_the_convolution_for_gpus_equals_that_of_keras(name, shape, kernel):
    from bugcast_training.networks import layers

    image = np.random.default_rng(0).random(shape, np.float32)
    ours = getattr(layers, name)(4, kernel, padding="same")
    theirs = getattr(layers.keras.layers, name)(4, kernel, padding="same")
    expected = np.array(theirs(image))
    ours.build(shape)
    ours.set_weights(theirs.get_weights())
    np.testing.assert_allclose(ours(image), expected, atol=1e-5)
