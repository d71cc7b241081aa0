"""Running a fine-tuned network with ONNX Runtime."""

from bisect import bisect_right
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ecoref import Document, EcorefError, Mention
from ecoref_neural.outputs import WIDTH
from ecoref_neural.windows import Cutter, Window

Rows = NDArray[np.float32]

ENCODING = "encoding"  # its name among a document's aids


class Runtime:
    """A network as an ONNX `graph`, and its `tokenizer`."""

    def __init__(self, graph: bytes, tokenizer: str) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # `--jobs` uses more cores, and uses them better
        options.log_severity_level = 4  # its errors are raised too
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self.cutter, self.state = Cutter(tokenizer), {"graph": graph, "tokenizer": tokenizer.encode()}

    def read(self, window: Window) -> Rows:
        """One window at a time: 8-bit arithmetic is scaled to its whole input, so neighbours would change it."""
        inputs = {"pieces": np.array(window.pieces, np.int64), "starts": np.array(window.starts, np.int64)}
        rows: Rows = self._session.run(None, inputs)[0]
        return rows


class Encoding:
    """The network's rows for one document's words. A window is read once, when a step first asks for it."""

    def __init__(self, runtime: Runtime, document: Document) -> None:
        self._runtime, self.document = runtime, document
        self._rows: dict[int, NDArray[np.float16]] = {}  # half the memory, and still finer than the weights

    @cached_property
    def windows(self) -> list[Window]:
        return self._runtime.cutter.windows(self.document)

    def rows(self, place: int) -> NDArray[np.float16]:
        """Those of the window at that place."""
        if place not in self._rows:
            self._rows[place] = self._runtime.read(self.windows[place]).astype(np.float16)
        return self._rows[place]

    def of_mention(self, mention: Mention) -> Rows:
        """The mean of its words' rows, or zeros if it covers no word."""
        mean, words = np.zeros(WIDTH, np.float32), self.document.positions(*mention.span)
        for word in words:
            place = bisect_right(self.windows, word, key=lambda window: window.words.start) - 1
            mean += self.rows(place)[word - self.windows[place].words.start]
        return mean / np.float32(len(words) or 1)


def encoding_of(document: Document) -> Encoding:
    if not isinstance(encoding := document.aids.get(ENCODING), Encoding):
        raise EcorefError("it needs the step 'encoder' before it")
    return encoding
