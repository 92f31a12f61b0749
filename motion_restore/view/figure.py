"""One body in the 3D scene."""

import numpy as np
from viser import SceneApi

from motion_restore.arrays import BoolArray, ByteArray, FloatArray
from motion_restore.body.joints import ARMS, JOINT_COUNT, LEGS, SIDES, Joint
from motion_restore.body.proportions import DEFAULT_HEIGHT_M, LENGTH_RATIOS
from motion_restore.view.shapes import ENDS, RODS, place_parts, rod_mesh, sphere_mesh

Rgb = tuple[int, int, int]

SIDE_RGB: dict[str, Rgb] = {"left": (50, 145, 255), "right": (255, 130, 40)}
"""Blue and orange, which people who are colour-blind can tell apart. `page.css` has them too."""

TRUNK_RGB = (185, 193, 205)
_UNSEEN_RGB = (70, 75, 84)
_TRUNK_M = DEFAULT_HEIGHT_M * (LENGTH_RATIOS[Joint.SPINE] + LENGTH_RATIOS[Joint.NECK])


def joint_colours() -> ByteArray:
    """Return [20, 3]: each side's colour, and the trunk's."""
    colours = np.full((JOINT_COUNT, 3), TRUNK_RGB, np.uint8)
    for side in SIDES:
        colours[[*ARMS[side], *LEGS[side]]] = SIDE_RGB[side]
    return colours


def linear_colours(colours: ByteArray) -> ByteArray:
    """Return sRGB colours as linear ones, which viser's batched meshes expect."""
    return (255 * (colours / 255) ** 2.2).astype(np.uint8)


class Figure:
    """A mannequin in one colour, or with its sides told apart. It is hidden until shown.

    A ghost is transparent and thinner, so that it vanishes inside a person who matches it.
    """

    def __init__(
        self, scene: SceneApi, name: str, colour: Rgb | None = None, *, ghostly: bool = False
    ) -> None:
        self._colours = np.full((len(ENDS), 3), colour) if colour else joint_colours()[ENDS[:, 0]]
        self._girth = 0.85 if ghostly else 1.0
        self._frame = scene.add_frame(name, show_axes=False, visible=False)
        kinds = {
            "rods": (rod_mesh, slice(len(RODS))),
            "blobs": (sphere_mesh, slice(len(RODS), None)),
        }
        self._meshes = [
            (
                parts,
                scene.add_batched_meshes_simple(
                    f"{name}/{kind}",
                    *mesh(),
                    np.tile([1.0, 0.0, 0.0, 0.0], (len(ENDS[parts]), 1)),
                    np.zeros((len(ENDS[parts]), 3)),
                    batched_scales=np.zeros((len(ENDS[parts]), 3)),
                    opacity=0.45 if ghostly else None,
                    lod="off",
                    cast_shadow=False,
                    receive_shadow=False,
                ),
            )
            for kind, (mesh, parts) in kinds.items()
        ]

    def show(self, positions_m: FloatArray, seen: BoolArray) -> None:
        """Draw joints [20, 3]. Those that the cameras have not seen are dark."""
        trunk_m = np.linalg.norm(np.diff(positions_m[: Joint.HEAD], axis=0), axis=1).sum()
        size = trunk_m / _TRUNK_M if trunk_m > 0 else 1.0
        centres_m, wxyzs, half_sizes_m = place_parts(positions_m, size * self._girth)
        colours = linear_colours(np.where(seen[ENDS[:, 1], None], self._colours, _UNSEEN_RGB))
        for parts, mesh in self._meshes:
            mesh.batched_positions = centres_m[parts].astype(np.float32)
            mesh.batched_wxyzs = wxyzs[parts].astype(np.float32)
            mesh.batched_scales = half_sizes_m[parts].round(3).astype(np.float32)
            mesh.batched_colors = colours[parts]
        self._frame.visible = True

    def hide(self) -> None:
        """Take the body out of the scene."""
        self._frame.visible = False
