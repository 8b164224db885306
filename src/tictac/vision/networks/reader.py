"""The half of our small networks that reads the cells."""

from torch import Tensor, nn
from torch.nn.functional import one_hot

from tictac.game.layout import PITCH
from tictac.vision.config import ModelConfig
from tictac.vision.networks.parts import Outputs


def _layer(inputs: int, outputs: int, size: int, stride: int, padding: int) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, size, stride, padding, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)]


class ReadThenJudge(nn.Module):
    """Reads every cell with the same few convolutions, and hands the reading to `judge`."""

    def __init__(self, config: ModelConfig, judge: nn.Module) -> None:
        super().__init__()
        self.supervised, self.judge = config.reads_cells, judge
        self.reader = nn.Sequential(
            *_layer(1, 32, 6, stride=2, padding=3),  # the padding makes each cell PITCH pixels wide
            *_layer(32, 32, 3, stride=1, padding=1),
            nn.Conv2d(32, 48, 1, bias=False),
            nn.BatchNorm2d(48),
            nn.MaxPool2d(PITCH // 2),  # wherever in its cell the mark was shifted to
            nn.ReLU(),  # the same as before the maximum, but on far fewer numbers
            nn.Conv2d(48, 3, 1),
        )

    def forward(self, ink: Tensor) -> Outputs:
        cells = self.reader(ink).flatten(2).transpose(1, 2).float()
        if not self.supervised:
            return Outputs(self.judge(cells.softmax(2)), None)
        # Told the cells, the reader should only read: a judge's gradient would teach it to hint.
        reading = cells.detach().softmax(2)
        if not self.training:  # half a mark would leave it unclear whose turn it is
            reading = one_hot(cells.argmax(2), 3).float()
        return Outputs(self.judge(reading), cells)
