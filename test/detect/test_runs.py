import numpy as np
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from motion_restore.detect.blobs.runs import find_blobs


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=14)))
def test_blobs_are_scipys_components_with_their_perimeters(mask):
    labels, count = ndimage.label(mask)
    blobs = find_blobs(mask)
    assert len(blobs) == count
    assert [blob.area for blob in blobs] == sorted((blob.area for blob in blobs), reverse=True)
    for blob in blobs:
        own = labels == labels[blob.index][0]
        assert own[blob.index].all()
        assert blob.area == own.sum()
        assert blob.perimeter == sum(np.diff(np.pad(own, 1), axis=axis).sum() for axis in (0, 1))
