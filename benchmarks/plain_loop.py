"""The paper's way of training: the library's own layers, a data loader, batches of 32, Adam at 1e-4 and float32."""

from collections.abc import Iterator

import timm
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from torchvision.models import get_model

from tictac.game.examples import Examples
from tictac.vision.config import TIMM, ModelConfig
from tictac.vision.model import Model
from tictac.vision.networks.cnn import paper_cnn
from tictac.vision.networks.parts import Hints, to_ink
from tictac.vision.pretrained import load_pretrained
from tictac.vision.trainer import class_weights


class PlainLoop:
    def __init__(self, config: ModelConfig, weights: str | None, train: Examples, device: torch.device) -> None:
        torch.manual_seed(0)
        if config.architecture == "paper_cnn":
            self.network, self.channels = nn.Sequential(*paper_cnn(config)[:-1], nn.Linear(512, 3)), 1
        elif config.architecture.startswith(TIMM):
            backbone = timm.create_model(config.architecture.removeprefix(TIMM), num_classes=0)
            self.network, self.channels = nn.Sequential(backbone, nn.Linear(backbone.num_features, 3)), 3
            self.network.hints = Hints(pretrained_part="0")
        else:
            self.network, self.channels = get_model(config.architecture, num_classes=3), 3
        if weights:
            load_pretrained(Model(config, self.network), weights, "weights")
        self.device, self.loader = device, DataLoader(self._dataset(train), 32, shuffle=True)
        self.optimiser = torch.optim.Adam(self.network.to(device).parameters(), 1e-4)
        self.loss = nn.CrossEntropyLoss(torch.as_tensor(class_weights(train.labels)).to(device))

    def _dataset(self, examples: Examples) -> TensorDataset:
        images = to_ink(torch.as_tensor(examples.images)).repeat(1, self.channels, 1, 1)
        return TensorDataset(images, torch.as_tensor(examples.labels).long())

    def epoch(self) -> Iterator[float]:
        """Trains as it is read, a step for each loss."""
        self.network.train()
        for images, labels in self.loader:
            self.optimiser.zero_grad()
            loss = self.loss(self.network(images.to(self.device)), labels.to(self.device))
            loss.backward()
            self.optimiser.step()
            yield loss.item()

    @torch.no_grad()
    def accuracy(self, examples: Examples) -> float:
        self.network.eval()
        batches = DataLoader(self._dataset(examples), 256)
        right = sum(
            (self.network(images.to(self.device)).argmax(1).cpu() == labels).sum() for images, labels in batches
        )
        return int(right) / len(examples)
