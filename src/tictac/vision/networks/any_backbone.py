"""The architectures that may stand in for any of the paper's three networks."""

from torch import nn

from tictac.vision.config import TIMM, Architectures, ModelConfig, family_of
from tictac.vision.networks import transformer


def _from_timm(config: ModelConfig) -> nn.Module:
    from tictac.vision.networks.timm_backbone import TimmNetwork  # timm takes a second to import

    return TimmNetwork(config)


ARCHITECTURES: Architectures = {**transformer.ARCHITECTURES, family_of(TIMM): _from_timm}
