"""Tables about what ImageNet's weights are worth here."""

from tictac.report.comparison import Configuration
from tictac.report.comparison_table import differences_in_words
from tictac.report.markdown import count, table
from workflow.tables.sources import over_seeds, study

ACCURACY = "test_resnet.accuracy"  # that stage trains both backbones
_BACKBONES = {"resnet50": "ResNet50", "timm/tf_efficientnetv2_s": "EfficientNetV2-S"}
RANDOM, IMAGENET = "From random weights", "From ImageNet"


def pretraining_runs() -> dict[str, dict[int, dict[str, Configuration]]]:
    """By network, by the number of training images, and by start."""
    found: dict[str, dict[int, dict[str, Configuration]]] = {}
    for runs in study("pretraining"):
        network, images = _BACKBONES[runs.settings["resnet.architecture"]], int(runs.settings["split.train_images"])
        start = RANDOM if runs.settings["resnet.weights"] == "null" else IMAGENET
        found.setdefault(network, {}).setdefault(images, {})[start] = runs
    return found


def pretraining() -> str:
    rows = []
    for network, sizes in pretraining_runs().items():
        for images, starts in sizes.items():
            pair = [starts[RANDOM], starts[IMAGENET]]
            gain = differences_in_words(pair, ACCURACY, 0)[1]
            rows.append([network, count(images), *(over_seeds(runs, ACCURACY) for runs in pair), gain])
    return table(["Network", "Training images", RANDOM, IMAGENET, "What pretraining adds"], rows)


TABLES = (pretraining,)
