"""The people in one view as a `sensor_msgs/PointCloud2`, with 20 rows for each."""

from typing import Any

import numpy as np

from motion_restore.body.joints import JOINT_COUNT
from motion_restore.detect.survey import Survey
from motion_restore.errors import InputError
from motion_restore.formats.messages.cloud import Cloud, Rows

_FIELDS = ("u", "v", "distance", "cost", "sure")
_MAX_PEOPLE = 64


def survey_rows(survey: Survey) -> Rows:
    """Return the rows. What describes a whole person repeats in each of theirs."""
    rows = np.zeros((len(survey), JOINT_COUNT), [(name, "<f4") for name in _FIELDS])
    rows["u"], rows["v"] = np.moveaxis(survey.pixels, -1, 0)
    rows["distance"], rows["cost"] = survey.distances_m[:, None], survey.costs_m[:, None]
    rows["sure"][0] = survey.sure
    return rows.ravel()


def survey_from_cloud(message: Any) -> Survey:
    """Read the people."""
    cloud = Cloud.of(message)
    table = cloud.scalars(*_FIELDS)
    count, left_over = divmod(len(table), JOINT_COUNT)
    if left_over or not 0 < count <= _MAX_PEOPLE or not np.isfinite(table[:, 2:]).all():
        raise InputError(
            f"The people's cloud has {len(table)} points, or lacks their costs. Give "
            f"{JOINT_COUNT} for each of 1 to {_MAX_PEOPLE} people."
        )
    people = table.reshape(count, JOINT_COUNT, -1)
    distances_m, costs_m, sure = people[:, 0, 2:].T
    return Survey(cloud.stamp_ns, people[..., :2], distances_m, costs_m, bool(sure[0]))
