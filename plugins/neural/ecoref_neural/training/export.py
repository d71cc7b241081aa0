"""From PyTorch to an ONNX graph, with 8-bit weights if the network bears that."""

import logging
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional

from ecoref import Document, log
from ecoref_neural.runtime import Runtime
from ecoref_neural.training.network import Network
from ecoref_neural.windows import Window

_SAMPLES = 20
_FAITHFUL = 0.97  # a cosine. MiniLM keeps 0.99; RoBERTa, with its few huge activations, only 0.9


class _OneWindow(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, pieces: Tensor, starts: Tensor) -> Tensor:
        outputs: Tensor = self.network(pieces[None], None, starts)
        return outputs


def exported(network: Network, documents: Sequence[Document]) -> Runtime:
    """The result is checked on the openings of some of the documents."""
    samples = [window for document in documents[:_SAMPLES] for window in network.cutter.windows(document)[:2]]
    with tempfile.TemporaryDirectory() as folder:
        full, small = Path(folder) / "full.onnx", Path(folder) / "small.onnx"
        _write(network, full, small)
        runtime = Runtime(small.read_bytes(), network.tokenizer)
        if _likeness(network, runtime, samples) >= _FAITHFUL:
            return runtime
        log.info("encoder: 8-bit weights would change its answers, so they stay at 32 bits")
        return Runtime(full.read_bytes(), network.tokenizer)


def _write(network: Network, full: Path, small: Path) -> None:
    logging.disable(logging.WARNING)  # the quantizer gives advice to the root logger
    try:
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                _OneWindow(network).eval(),
                (torch.arange(9), torch.arange(1, 6)),
                full,
                input_names=["pieces", "starts"],
                dynamic_axes={"pieces": {0: "length"}, "starts": {0: "words"}},
                dynamo=False,
            )
        quantize_dynamic(
            full,
            small,
            ["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,  # with all 8 bits, sums overflow on processors that lack VNNI
            weight_type=QuantType.QInt8,
        )
    finally:
        logging.disable(logging.NOTSET)


def _likeness(network: Network, runtime: Runtime, samples: Sequence[Window]) -> float:
    with torch.inference_mode():
        wanted = network.read(samples)
    found = np.concatenate([runtime.read(window) for window in wanted])
    return float(functional.cosine_similarity(torch.from_numpy(found), torch.cat([*wanted.values()])).mean())
