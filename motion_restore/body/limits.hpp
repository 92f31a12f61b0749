// A joint's three angles, and the rotation that they give. `limits.py` describes the joints.
#pragma once

#include "motion_restore/body/joints.hpp"

// A row of `limits.TABLE`. Angles are (first, second, twist).
struct Articulation {
  Mat3 basis;  // the rows are `first`, `second` and `bone`
  Vec3 lower_rad, upper_rad;
  double split, middle_rad;
  std::array<Vec3, 4> hinge_axes;
  std::array<Vec3, 4> hinge_shares;  // of each angle
};

// The untwisted angles that swing the bone to a unit direction.
inline Vec3 aim(const Articulation& joint, Vec3 direction) {
  Vec3 halfway = out_of(joint.basis, direction);
  if (joint.split) halfway += {std::sin(joint.middle_rad), 0, std::cos(joint.middle_rad)};
  const auto [first, second, bone] = halfway;
  const double gain = 1 + joint.split;
  return {gain * std::atan2(first, bone) - joint.middle_rad,
          gain * std::atan2(second, std::sqrt(first * first + bone * bone)), 0};
}

inline Vec3 within_limits(const Articulation& joint, Vec3 angles_rad) {
  auto kept = [&](int i) {
    return std::clamp(angles_rad[i], joint.lower_rad[i], joint.upper_rad[i]);
  };
  return {kept(0), kept(1), kept(2)};
}

// The joint's frame into its parent's.
inline Mat3 rotation(const Articulation& joint, Vec3 angles_rad) {
  Mat3 product = IDENTITY;
  for (int hinge = 0; hinge < 4; ++hinge) {
    const double angle_rad = dot(joint.hinge_shares[hinge], angles_rad);
    if (angle_rad != 0) product = product * turn(joint.hinge_axes[hinge], angle_rad);
  }
  return product;
}

// The inverse of `rotation`, whether within the limits or not.
inline Vec3 angles(const Articulation& joint, Mat3 turned) {
  Vec3 angles_rad = aim(joint, out_of(turned, joint.basis[2]));
  const Vec3 untwisted = into(rotation(joint, angles_rad), out_of(turned, joint.basis[0]));
  angles_rad.z = std::atan2(dot(untwisted, joint.basis[1]), dot(untwisted, joint.basis[0]));
  return angles_rad;
}
