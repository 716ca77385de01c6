"""Where the network runs, and on how many threads."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


def choose_device(option: str) -> str:
    if option == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    return option


def move(model: torch.nn.Module, device: str) -> None:
    """Put the model on the device, in the form that runs fastest there."""
    model.to(device)
    if device == "cpu" and torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
        for name, layer in list(model.named_modules()):
            if type(layer) is torch.nn.Linear:
                model.set_submodule(name, _OneDnnLinear(layer))


class _OneDnnLinear(torch.nn.Module):
    """On AMD's processors, oneDNN multiplies nearly twice as fast as torch's default, MKL."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight.detach().to_mkldnn(), layer.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(inputs.to_mkldnn(), self.weight, self.bias).to_dense()


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    """torch's setting is global, so it is put back afterwards."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
