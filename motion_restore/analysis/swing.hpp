// A ball joint's swing: how far a bone is from rest, shared between two directions.
//
// For a unit bone (x, y, z) that rests along z, the elevation is e = acos z and the plane of
// elevation is p = atan2(y, x). The swing is e (cos p, sin p). Unlike Euler angles it has no order,
// and nothing special happens at 90 degrees.
#pragma once

#include "motion_restore/vectors/vectors.hpp"

struct Pair {
  double x, y;
};

// The equal angle that is nearest to zero.
inline double wrapped(double angle_rad, double period_rad = 2 * PI) {
  return std::abs(angle_rad) < period_rad / 2 ? angle_rad : std::remainder(angle_rad, period_rad);
}

inline double elevation(Vec3 bone) {
  return std::atan2(std::sqrt(bone.x * bone.x + bone.y * bone.y), bone.z);
}

// The swing towards x and towards y, in radians.
inline Pair swing(Vec3 bone) {
  const double x = bone.x + 1e-30;  // a bone at rest needs some plane
  const double aside = std::sqrt(x * x + bone.y * bone.y), gain = std::atan2(aside, bone.z) / aside;
  return {gain * x, gain * bone.y};
}

// The plane of elevation in which an arm went overhead, and the arm as it last was.
struct RisingPlane {
  static constexpr double HOLD_FROM_RAD = radians(100), HELD_AT_RAD = radians(135);
  static constexpr double OVER_THE_TOP_RAD = radians(120);
  static constexpr double MAX_STEP_RAD = radians(40);  // a larger one is not the same movement

  double plane_rad;
  Vec3 previous;

  static bool overhead(Vec3 bone) { return bone.z < std::cos(HOLD_FROM_RAD); }

  void step(Vec3 bone) {
    if (missing(bone)) return;
    const bool followed = norm(bone - previous) < 2 * std::sin(MAX_STEP_RAD / 2);
    if (!overhead(bone) || !followed) plane_rad = std::atan2(bone.y, bone.x);
    previous = bone;
  }

  // Overhead every plane of elevation meets, and only the way up tells flexion from abduction. So
  // there an arm keeps this plane, and its swing runs on past 180 degrees.
  Pair held_swing(Vec3 bone) const {
    if (!overhead(bone)) return swing(bone);
    double turn_rad = wrapped(std::atan2(bone.y, bone.x) - plane_rad);
    if (std::abs(turn_rad) > OVER_THE_TOP_RAD) turn_rad = wrapped(turn_rad, PI);
    const double hold = (elevation(bone) - HOLD_FROM_RAD) / (HELD_AT_RAD - HOLD_FROM_RAD);
    const double held_rad = plane_rad + turn_rad * std::max(1 - hold, 0.0);
    // Add up the angle within that plane and the angle out of it.
    const double cos = std::cos(held_rad), sin = std::sin(held_rad);
    const double along = bone.x * cos + bone.y * sin, aside = bone.y * cos - bone.x * sin;
    const double within = PI / 2 + wrapped(std::atan2(along, bone.z) - PI / 2);
    const double beside = std::atan2(aside, std::sqrt(along * along + bone.z * bone.z));
    return {within * cos - beside * sin, within * sin + beside * cos};
  }
};

// The x and y of a vector that the bone carries, once the bone is swung back to rest.
//
// What is left is the twist. The shortest turn from the bone to z moves v by
// -(v . (bone + z)) (bone + z) / (1 + bone_z) + 2 (v . bone) z.
inline Pair unswung(Vec3 vector, Vec3 bone) {
  const double share = (dot(vector, bone) + vector.z) / (1 + bone.z + 1e-9);
  return {vector.x - share * bone.x, vector.y - share * bone.y};
}
