"""What a study can be asked for. Listed here so that `--help` and a typing error need not load Keras."""

from bugcast_training.networks.structures import STRUCTURES

CODE_MODELS = (
    *("cnn-mlp", "tokens-only", "metrics-only", "concatenation"),
    *("tr-nb", "tr-rf", "cnn", "dbn", "lstm", "sdp-bb", "dp-hnn", "acgdp"),
)
TABLE_MODELS = (
    *STRUCTURES,
    *("mlp", "knn", "nb", "dt", "lr", "rf", "svm", "gbm", "xgboost", "adaboost", "cbil", "1d-cnn", "qiao"),
)
PROTOCOLS = ("paper", "random", "grouped", "time")
PAIRS = (
    ("ant-1.6", "ant-1.7"),
    ("jedit-4.0", "jedit-4.1"),
    ("log4j-1.0", "log4j-1.1"),
    ("lucene-2.0", "lucene-2.2"),
    ("poi-1.5", "poi-3.0"),
    ("synapse-1.1", "synapse-1.2"),
    ("xalan-2.4", "xalan-2.6"),
)
ENCODER = "Xenova/all-MiniLM-L6-v2"
