#include "motion_restore/vectors/ufunc.hpp"
// Python's headers come first.
#include "motion_restore/detect/flow.hpp"
#include "motion_restore/detect/reading.hpp"

PyMODINIT_FUNC PyInit_native() {
  using ufunc::entry;
  return ufunc::module({
      entry<clothing>("clothing"),
      entry<followed>("followed"),
      entry<in_camera_m>("in_camera_m"),
      entry<keypoints>("keypoints"),
      entry<landmarks>("landmarks"),
      entry<largest_move_px>("largest_move_px"),
  });
}
