"""Running BlazePose's networks on OpenVINO."""

import io
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motion_restore.arrays import ByteArray

PRECISIONS = ("bf16", "f32")

# Cameras run side by side, each on one thread, and the system decides on which core.
_ONE_THREAD = {"INFERENCE_NUM_THREADS": 1, "NUM_STREAMS": 1, "ENABLE_CPU_PINNING": False}


class Recipe(NamedTuple):
    """The outputs that are used, and the values that a network expects for black and white.

    If one output is `rough`, only the layers that lead to it may run in a lower precision.
    """

    outputs: tuple[str, ...]
    levels: tuple[float, float]
    rough: str | None = None


FINDER = Recipe(("Identity", "Identity_1"), (-1.0, 1.0))
"""Boxes and their scores."""

LANDMARKS = Recipe(("Identity", "Identity_1", "Identity_3", "Identity_4"), (0.0, 1.0), "Identity_3")
"""Landmarks, presence, heat maps and the 3D guess. The segmentation mask is left out.

The few layers after the heat maps' need float32: bfloat16 there moves the 3D guess by 0.1 m.
"""


class Model(NamedTuple):
    """A network as one or two `parts`, which are compiled for this processor."""

    recipe: Recipe
    precision: str
    parts: Sequence[ByteArray]


class PoseWeights(NamedTuple):
    """BlazePose's networks. Of several for the `landmarks`, the last is the most trusted."""

    finder: Model
    landmarks: Sequence[Model]


class Network:
    """A compiled image network, on one thread."""

    def __init__(self, model: Model) -> None:
        self._requests, self._model = [], model  # whose memory the runtime goes on using
        tensors: dict[str, Any] = {}
        for part, options in zip(model.parts, _options(model.recipe, model.precision), strict=True):
            loaded = _core().import_model(
                runtime().Tensor(part, shared_memory=True), "CPU", options
            )
            self._requests.append(request := loaded.create_infer_request())
            for port in loaded.inputs if tensors else ():
                request.set_tensor(port, tensors[port.any_name])
            tensors |= {name: request.get_tensor(p) for p in loaded.outputs for name in p.names}
        self._input = self._requests[0].get_input_tensor().data[0]
        self._outputs = [tensors[name].data[0] for name in model.recipe.outputs]
        self.side_px = len(self._input)

    def run(self, image_rgb: ByteArray) -> list[NDArray[np.float32]]:
        """Return the outputs for one square image of `side_px`. The next run overwrites them."""
        self._input[:] = image_rgb
        for request in self._requests:
            request.infer(share_outputs=True)
        return self._outputs


def compile_network(tflite: Path, recipe: Recipe, precision: str) -> Model:
    """Return a network that takes bytes for levels, and has only the layers that are needed."""
    steps = runtime().preprocess.PrePostProcessor(_core().read_model(tflite))
    steps.input().tensor().set_element_type(runtime().Type.u8)
    black, white = recipe.levels
    gain = 255 / (white - black)
    steps.input().preprocess().convert_element_type().mean(-black * gain).scale(gain)
    parts = []
    graphs = _parts(steps.build(), recipe)
    for part, options in zip(graphs, _options(recipe, precision), strict=True):
        _core().compile_model(part, "CPU", options).export_model(compiled := io.BytesIO())
        parts.append(np.frombuffer(compiled.getbuffer(), np.uint8))
    return Model(recipe, precision, parts)


def fastest_precision() -> str:
    """Return bfloat16 if the processor has instructions for it."""
    return "bf16" if "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES") else "f32"


def compiler_name() -> str:
    """Return what a compiled network depends on: the runtime's version and the processor."""
    return f"{runtime().__version__} {_core().get_property('CPU', 'FULL_DEVICE_NAME')}"


def _parts(whole: Any, recipe: Recipe) -> list[Any]:
    """Split a graph where the other outputs' own layers leave those of the rough one."""
    openvino, image = runtime(), whole.get_parameters()
    ends = {name: whole.output(name).node.input_value(0) for name in recipe.outputs}
    if recipe.rough is None:
        return [openvino.Model([*ends.values()], image)]
    rough = ends.pop(recipe.rough)
    shared = {layer.name for layer in openvino.Model([rough], image).get_ops()}
    forks: dict[Any, Any] = {}
    for layer in openvino.Model([*ends.values()], image).get_ordered_ops():
        for port in layer.inputs() if layer.name not in shared else ():
            if (fork := port.get_source_output()).node.name in shared:
                if fork not in forks:
                    forks[fork] = openvino.op.Parameter(fork.element_type, fork.partial_shape)
                    fork.set_names({name := f"fork_{len(forks)}"})
                    forks[fork].output(0).set_names({name})
                port.replace_source_output(forks[fork].output(0))
    first = openvino.Model([rough, *forks], image)
    return [first, openvino.Model([*ends.values()], [*forks.values()])]


def _options(recipe: Recipe, precision: str) -> list[dict[str, object]]:
    """Return each part's options. Loading needs them again: it would choose its own precision."""
    precisions = [precision, "f32"] if recipe.rough else [precision]
    return [{**_ONE_THREAD, "INFERENCE_PRECISION_HINT": each} for each in precisions]


@cache
def _core() -> Any:
    return runtime().Core()


def runtime() -> Any:
    """Import the runtime without its converter, which would report its use over the network."""
    converter, blocked = "openvino.tools.ovc", "openvino" not in sys.modules
    if blocked:
        sys.modules[converter] = None  # type: ignore[assignment]
    import openvino

    if blocked:
        del sys.modules[converter]
    return openvino
