"""Fits the network that finds a gun's grip, on invented guns alone, and writes its weights for `haft-forge`."""

import argparse
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from views import COLUMNS, ROWS, example

WEIGHTS = Path(__file__).parent.parent / "crates/haft-forge/src/stages/measure/gun/network.f32"
# The layout of `network.rs`: two layers that halve the grid, then layers that each add to what they were given.
CHANNELS = [2, 16, 32]
DILATIONS = [1, 2, 4, 8, 6, 3, 1]
SHRINK = 4
# The grip, for each way that the gun may lie, and then the trigger. Way 1 is backwards, 2 upside down, and 3 both.
WAYS = 4
BATCH = 32
# Output cells over which a place is spread, so that its mean can lie between them.
SPREAD = 0.55


def layer(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.shrinking = nn.Sequential(layer(CHANNELS[0], CHANNELS[1], 2), layer(CHANNELS[1], CHANNELS[2], 2))
        self.adding = nn.ModuleList(layer(CHANNELS[2], CHANNELS[2], dilation=it) for it in DILATIONS)
        self.head = nn.Conv2d(CHANNELS[2], WAYS + 1, 3, padding=1)

    def forward(self, views: Tensor) -> Tensor:
        features = self.shrinking(views)
        for addition in self.adding:
            features = features + addition(features)
        return self.head(features)

    def weights(self) -> bytes:
        """For each layer: its kernel by row, column, input and output, and then its biases. Little-endian floats."""
        fused = [nn.utils.fuse_conv_bn_eval(it[0], it[1]) for it in chain(self.shrinking, self.adding)]
        arrays = [array for it in [*fused, self.head] for array in (it.weight.permute(2, 3, 1, 0), it.bias)]
        return b"".join(array.detach().numpy().astype("<f4").tobytes() for array in arrays)


def spot(place: complex) -> Tensor:
    """A distribution over the output's cells."""
    columns = (torch.arange(COLUMNS // SHRINK) + 0.5 - place.real / SHRINK) ** 2
    rows = (torch.arange(ROWS // SHRINK) + 0.5 - place.imag / SHRINK) ** 2
    return (-(rows[:, None] + columns) / (2 * SPREAD**2)).flatten().softmax(0).view(len(rows), -1)


def batch(index: int) -> tuple[Tensor, Tensor]:
    """Guns that no other batch has, lying each way in turn, and the right output for each."""
    views, targets = [], torch.zeros(BATCH, WAYS + 1, ROWS // SHRINK, COLUMNS // SHRINK)
    for item in range(BATCH):
        view, (grip, trigger) = example(index * BATCH + item)
        way = item % WAYS
        flips = [axis for bit, axis in ((1, -1), (2, -2)) if way & bit]
        views.append(np.flip(view, tuple(flips)))
        targets[item, way], targets[item, WAYS] = spot(grip).flip(flips), spot(trigger).flip(flips)
    return torch.from_numpy(np.stack(views)).contiguous(memory_format=torch.channels_last), targets


def loss(output: Tensor, target: Tensor) -> Tensor:
    """The ways share one distribution, so that the mass in each is the chance that the gun lies so."""
    parts = (slice(0, WAYS), slice(WAYS, None))
    grip, trigger = (functional.cross_entropy(output[:, it].flatten(1), target[:, it].flatten(1)) for it in parts)
    return grip + 0.5 * trigger


def fit(steps: int) -> Network:
    torch.manual_seed(0)
    network = Network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=steps, pct_start=0.1)
    recent = []
    for step in range(steps):
        views, targets = batch(step)
        with torch.autocast("cpu", torch.bfloat16):
            output = network(views)
        cost = loss(output.float(), targets)
        optimiser.zero_grad()
        cost.backward()
        optimiser.step()
        schedule.step()
        recent.append(cost.item())
        if len(recent) == 200:
            print(f"step {step + 1}: loss {np.mean(recent):.3f}", flush=True)
            recent.clear()
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=8_000, help=f"of {BATCH} new guns each")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    arguments.out.write_bytes(fit(arguments.steps).weights())


if __name__ == "__main__":
    main()
