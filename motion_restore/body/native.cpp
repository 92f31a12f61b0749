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

// Whether both of a pair of limbs are far nearer to where their twins were.
static bool exchanged(const Limb (&limbs)[2], const PerJoint<Pixel>& then,
                      const PerJoint<Pixel>& now) {
  auto way_px = [](Pixel step) { return std::fmax(std::abs(step.x) + std::abs(step.y), 0.0); };
  double to_same_px = 0, to_twin_px = 0;
  for (const Limb& limb : limbs) {
    for (Joint joint : {limb.root, limb.middle, limb.end, limb.tip}) {
      to_same_px += way_px(now[joint] - then[joint]);
      to_twin_px += way_px(now[mirror(joint)] - then[joint]);
    }
  }
  return to_twin_px < to_same_px / 2;
}

static std::array<bool, 2> halves_exchanged(const PerJoint<Pixel>& then,
                                            const PerJoint<Pixel>& now) {
  return {exchanged(ARMS, then, now), exchanged(LEGS, then, now)};
}

PyMODINIT_FUNC PyInit_native() {
  using ufunc::entry;
  return ufunc::module({
      entry<aim>("aim"),
      entry<angles>("angles"),
      entry<halves_exchanged>("halves_exchanged"),
      entry<joint_to_world>("joint_to_world"),
      entry<positions_m>("positions_m"),
      entry<rotation>("rotation"),
  });
}
