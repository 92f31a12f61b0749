#include "motion_restore/vectors/ufunc.hpp"
// Python's headers come first.
#include "motion_restore/ik/bones.hpp"
#include "motion_restore/ik/fit.hpp"
#include "motion_restore/ik/torso.hpp"

PyMODINIT_FUNC PyInit_native() {
  using ufunc::entry;
  return ufunc::module({
      entry<torso::depths_m>("depth_in_torso_m"),
      entry<torso::outside_m>("out_of_torso_m"),
      entry<bones::place>("place"),
      entry<fit::all_root_angles>("root_angles"),
      entry<fit::rotations>("rotations"),
  });
}
