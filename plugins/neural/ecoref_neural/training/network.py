"""A Hugging Face encoder with one linear head."""

import re
from collections.abc import Iterable
from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ecoref import EcorefError
from ecoref_neural.outputs import VECTOR, WIDTH
from ecoref_neural.windows import Cutter, Window

_HEAD = "ecoref-head.safetensors"
_PIECES_AT_ONCE = 256


class Network(nn.Module):
    """`source` is a model's name or folder. A folder that `save` wrote has the head too."""

    def __init__(self, source: str) -> None:
        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(source)
            self.encoder = transformers.AutoModel.from_pretrained(source, dtype=torch.float32)
        except (OSError, ValueError) as error:
            raise EcorefError(f"the encoder '{source}' cannot be loaded: {error}") from error
        self.tokenizer: str = self._tokenizer.backend_tokenizer.to_str()
        self.cutter = Cutter(self.tokenizer)
        self.head = nn.Linear(self.encoder.config.hidden_size, WIDTH)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)
        nn.init.orthogonal_(self.head.weight[VECTOR])  # so that vectors start as alike as the encoder's own
        if (head := Path(source) / _HEAD).is_file():
            self.head.load_state_dict(load_file(head))

    def save(self, folder: Path) -> None:
        self._tokenizer.save_pretrained(folder)
        self.encoder.save_pretrained(folder)
        save_file(self.head.state_dict(), folder / _HEAD)

    def depth(self, parameter: str) -> float:
        """From 0, for the embeddings, to 1, for the head."""
        layer = re.search(r"\.(\d+)\.", parameter)
        if layer:
            return (int(layer[1]) + 1) / int(self.encoder.config.num_hidden_layers)
        return 0.0 if "embed" in parameter else 1.0

    def forward(self, pieces: Tensor, mask: Tensor | None, starts: Tensor) -> Tensor:
        """A row for each word."""
        states = self.encoder(input_ids=pieces, attention_mask=mask).last_hidden_state
        outputs: Tensor = self.head(states.flatten(0, 1)[starts])
        return outputs

    def read(self, windows: Iterable[Window]) -> dict[Window, Tensor]:
        """The rows of each window's words."""
        rows: dict[Window, Tensor] = {}
        for batch in _of_like_length(dict.fromkeys(windows)):
            pieces = pad_sequence([torch.tensor(window.pieces) for window in batch], True, -1)
            starts = [row * pieces.shape[1] + at for row, window in enumerate(batch) for at in window.starts]
            inputs = pieces.clamp(min=0), pieces >= 0, torch.tensor(starts)
            outputs = self(*(each.to(self.head.weight.device) for each in inputs))
            rows |= zip(batch, outputs.split([len(window.words) for window in batch]), strict=True)
        return rows


def _of_like_length(windows: Iterable[Window]) -> list[list[Window]]:
    """Batches in which little is padding."""
    batches: list[list[Window]] = []
    for window in sorted(windows, key=lambda window: len(window.pieces)):
        if not batches or (len(batches[-1]) + 1) * len(window.pieces) > _PIECES_AT_ONCE:
            batches.append([])
        batches[-1].append(window)
    return batches
