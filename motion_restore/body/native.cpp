#include "motion_restore/vectors/ufunc.hpp"
// Python's headers come first.
#include "motion_restore/body/limits.hpp"

static PerJoint<Mat3> joint_to_world(PerJoint<Mat3> rotations) {
  for (int joint = SPINE; joint < JOINT_COUNT; ++joint) {
    rotations[joint] = rotations[parent(joint)] * rotations[joint];
  }
  return rotations;
}

static Positions positions_m(Vec3 pelvis_m, const PerJoint<Mat3>& rotations,
                             const Positions& offsets_m) {
  const PerJoint<Mat3> frames = joint_to_world(rotations);
  Positions joints_m{pelvis_m};
  for (int joint = SPINE; joint < JOINT_COUNT; ++joint) {
    const Mat3& carrier = frames[joint == HEAD ? HEAD : parent(joint)];
    joints_m[joint] = joints_m[parent(joint)] + out_of(carrier, offsets_m[joint]);
  }
  return joints_m;
}

PyMODINIT_FUNC PyInit_native() {
  using ufunc::entry;
  return ufunc::module({
      entry<aim>("aim"),
      entry<angles>("angles"),
      entry<joint_to_world>("joint_to_world"),
      entry<positions_m>("positions_m"),
      entry<rotation>("rotation"),
  });
}
