"""The cut-out network: the first three stages of a pretrained ResNet-18, and a light decoder."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

IMAGENET_MEAN = 255 * torch.tensor([0.485, 0.456, 0.406]).view(1, 3, 1, 1)
IMAGENET_STD = 255 * torch.tensor([0.229, 0.224, 0.225]).view(1, 3, 1, 1)


class Block(nn.Module):
    """ResNet's basic block, with the parameter names of the published weights."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample = _conv(inputs, outputs, 1, stride)[:2] if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        inner = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        return torch.relu_(inner + self.downsample(x))


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(Block(64, 64), Block(64, 64))
        self.layer2 = nn.Sequential(Block(64, 128, 2), Block(128, 128))
        self.layer3 = nn.Sequential(Block(128, 256, 2), Block(256, 256))
        published = load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))
        self.load_state_dict({name: published[name] for name in self.state_dict()})

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Features at a half, a quarter, an eighth and a sixteenth of the input's size."""
        # The first stages are the dearest to train, and their edges and textures need no change.
        with torch.no_grad():
            half = self.bn1.eval()(self.conv1(x)).relu_()
            quarter = self.layer1.eval()(functional.max_pool2d(half, 3, 2, 1))
        eighth = self.layer2(quarter)
        return half, quarter, eighth, self.layer3(eighth)


class CutoutNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.context = nn.Sequential(_conv(256, 128, 3, 2), Block(128, 128))
        self.scene = nn.Conv2d(128, 128, 1)
        self.skips = nn.ModuleList(
            _conv(inputs, outputs, 1)
            for inputs, outputs in ((256, 128), (128, 64), (64, 32), (64, 16))
        )
        self.merges = nn.ModuleList(
            _conv(inputs, outputs, 3)
            for inputs, outputs in ((128, 64), (64, 32), (32, 16), (16, 16))
        )
        self.head = nn.Conv2d(16, 4, 1)

    def forward(self, pixels: Tensor) -> Tensor:
        """Logits (N, 1, S, S) for pixels (N, 3, S, S) from 0 to 255."""
        features = self.encoder((pixels - IMAGENET_MEAN) / IMAGENET_STD)
        x = self.context(features[-1])
        x = x + self.scene(x.mean((2, 3), keepdim=True))
        for feature, skip, merge in zip(features[::-1], self.skips, self.merges, strict=True):
            x = merge(functional.interpolate(x, scale_factor=2.0) + skip(feature))
        return functional.pixel_shuffle(self.head(x), 2)


def _conv(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
