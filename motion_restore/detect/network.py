"""Running a `.tflite` network on LiteRT."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import flatbuffers
import numpy as np
from numpy.typing import NDArray

from motion_restore.arrays import ByteArray, FloatArray

with warnings.catch_warnings():
    warnings.simplefilter("ignore", FutureWarning)  # that later releases will drop Python 3.10
    from ai_edge_litert import schema_py_generated as schema
    from ai_edge_litert.interpreter import Interpreter


class PoseWeights(NamedTuple):
    """The contents of BlazePose's two `.tflite` files."""

    finder: bytes
    landmarks: bytes


class Network:
    """An image network on one thread, which computes only the named outputs."""

    def __init__(self, model: bytes, outputs: Sequence[str], levels: tuple[float, float]) -> None:
        """`levels` are the values that the network expects for black and for white."""
        self._interpreter = Interpreter(model_content=_pruned(model, outputs), num_threads=1)
        with _without_banner():
            self._interpreter.allocate_tensors()
        details = self._interpreter.get_input_details()[0]
        self._input = self._interpreter.tensor(details["index"])
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self._black, self._gain = np.float32(levels[0]), np.float32((levels[1] - levels[0]) / 255)
        self.side_px = int(details["shape"][1])

    def run(self, image_rgb: ByteArray) -> list[NDArray[np.float32]]:
        """Return the outputs for one square image of `side_px`."""
        np.add(image_rgb * self._gain, self._black, out=self._input()[0])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


def sigmoid(logits: NDArray[np.float32]) -> FloatArray:
    """Map logits to probabilities, without overflow."""
    return np.asarray(0.5 + 0.5 * np.tanh(logits.astype(np.float64) / 2))


@contextmanager
def _without_banner() -> Iterator[None]:
    """Hide the line that LiteRT's C++ prints on standard error. It has no setting for that."""
    stderr = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as null:
            os.dup2(null.fileno(), 2)
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


def _pruned(model: bytes, outputs: Sequence[str]) -> bytes:
    """Drop the layers that no wanted output needs. LiteRT would run them all."""
    tree = schema.ModelT.InitFromPackedBuf(model, 0)
    graph = tree.subgraphs[0]
    by_name = {graph.tensors[index].name.decode(): int(index) for index in graph.outputs}
    graph.outputs = [by_name[name] for name in outputs]
    needed, kept = set(graph.outputs), []
    for operator in reversed(graph.operators):
        if needed.intersection(operator.outputs):
            needed.update(operator.inputs)
            kept.append(operator)
    if len(kept) == len(graph.operators):
        return model
    graph.operators, tree.signatureDefs = kept[::-1], None
    builder = flatbuffers.Builder(len(model))
    builder.Finish(tree.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())
