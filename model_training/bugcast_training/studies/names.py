"""These are the names that a study accepts. They are listed here so that `--help` and a typo need not load Keras."""

from bugcast_training.networks.structures import STRUCTURES

_CNN_MLP_AND_ABLATIONS = ("cnn-mlp", "tokens-only", "metrics-only", "concatenation")
_CODE_BASELINES = ("tr-nb", "tr-rf", "cnn", "dbn", "lstm", "sdp-bb", "dp-hnn", "acgdp")
CODE_MODELS = (*_CNN_MLP_AND_ABLATIONS, *_CODE_BASELINES)

_CLASSICAL_BASELINES = ("mlp", "knn", "nb", "dt", "lr", "rf", "svm", "gbm", "xgboost", "adaboost")
_NETWORK_BASELINES = ("cbil", "1d-cnn", "qiao")
TABLE_MODELS = (*STRUCTURES, *_CLASSICAL_BASELINES, *_NETWORK_BASELINES)

PROTOCOLS = ("paper", "random", "grouped", "time")

# Each pair has a release to train on, and a later one to test on.
RELEASE_PAIRS = (
    ("ant-1.6", "ant-1.7"),
    ("jedit-4.0", "jedit-4.1"),
    ("log4j-1.0", "log4j-1.1"),
    ("lucene-2.0", "lucene-2.2"),
    ("poi-1.5", "poi-3.0"),
    ("synapse-1.1", "synapse-1.2"),
    ("xalan-2.4", "xalan-2.6"),
)

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
