// The geometry of each measure, in radians and metres. Zero is upright stance, arms down.
#pragma once

#include "motion_restore/analysis/segments.hpp"
#include "motion_restore/analysis/swing.hpp"

namespace angles {

// These follow `LIMB_MEASURES` and `AXIAL_MEASURES`.
// clang-format off
enum OfSide {
  SHOULDER_FLEXION, SHOULDER_ABDUCTION, SHOULDER_ELEVATION, ELBOW_FLEXION,
  HIP_FLEXION, HIP_ABDUCTION, KNEE_FLEXION, ANKLE_DORSIFLEXION, FOOT_HEIGHT,
  SHOULDER_ROTATION, HIP_ROTATION,
  SIDE_COUNT,
};
enum OfAxis {
  TRUNK_FLEXION = 2 * SIDE_COUNT, TRUNK_SIDE_BEND, TRUNK_ROTATION,
  NECK_FLEXION, NECK_SIDE_BEND, NECK_ROTATION,
  COUNT,
};
// clang-format on

// The left side's, the right side's, and then the trunk's and the neck's.
using Measures = std::array<double, COUNT>;

// Shares of stature but for the last two, from `proportions.py`.
struct FootShape {
  double shank, ankle_height, ball_height, slope_rad, usual_stature_m;
};

using Landmarks = PerLandmark<Vec3>;

constexpr double MAX_HYPEREXTENSION_RAD = radians(20), HYPEREXTENSION_FADE_RAD = radians(5);
constexpr double OVERHEAD_RAD = radians(130), OVERHEAD_FADE_RAD = radians(10);
constexpr double CARDAN_FROM_RAD = radians(45);  // and wholly from twice that
// The share of the thigh in the sagittal plane. Cardan angles lock as it nears 0.
constexpr double CARDAN_LOCK = 0.25;

// A hinge's bend, negative where it is slight and `forwardness` is, down to -1.
//
// The sign passes smoothly through zero, so a straight knock knee does not flicker. Where the way
// of the fold is unknown, it counts as flexion.
inline double signed_bend(double bend_rad, double forwardness) {
  const double excess = std::max(bend_rad - MAX_HYPEREXTENSION_RAD, 0.0) / HYPEREXTENSION_FADE_RAD;
  return bend_rad * std::fmin(std::max(forwardness, -1.0) + excess, 1.0);
}

inline Vec3 upper_arm(const Segments& body, const Limb& arm) {
  return body.thorax.hanging(body.bone(arm.root, arm.middle), arm);
}

inline void of_arm(const Segments& body, const Limb& arm, const RisingPlane& plane, double* side) {
  const Vec3 upper = upper_arm(body, arm), lower = body.bone(arm.middle, arm.end);
  const auto [flexion_rad, abduction_rad] = plane.held_swing(upper);
  const auto [forward, outward] = unswung(body.thorax.hanging(lower, arm), upper);
  side[SHOULDER_FLEXION] = flexion_rad;
  side[SHOULDER_ABDUCTION] = abduction_rad;
  side[SHOULDER_ELEVATION] = elevation(upper);
  side[SHOULDER_ROTATION] = std::atan2(outward, forward);
  // A shoulder turns a quarter either way, so only a fold that is well behind is hyperextension.
  // Overhead it may face any way.
  const double overhead =
      std::max(side[SHOULDER_ELEVATION] - OVERHEAD_RAD, 0.0) / OVERHEAD_FADE_RAD;
  const double forwardness = 4 * std::cos(side[SHOULDER_ROTATION]) + 2.5 + overhead;
  side[ELBOW_FLEXION] =
      signed_bend(angle_between(body.bone(arm.root, arm.middle), lower), forwardness);
}

// The bones hang in the pelvis.
//
// A swing would call much of a deep, wide squat abduction. So a thigh that is well forward passes
// to Cardan angles: flexion in the sagittal plane, abduction out of it, then rotation.
inline void of_hip(Vec3 thigh, Vec3 shank, double* side) {
  Pair swung = swing(thigh), twist = unswung(shank, thigh);
  const auto [forward, outward, down] = thigh;
  const double flexion_rad = PI / 2 - std::atan2(down, forward);  // from -90 to 270 degrees
  const double sagittal = std::sqrt(forward * forward + down * down) + 1e-9;
  const double share = std::clamp(flexion_rad / CARDAN_FROM_RAD - 1, 0.0, 1.0) *
                       std::clamp(sagittal / CARDAN_LOCK - 1, 0.0, 1.0);
  if (share > 0) {
    auto pass = [&](double& angle, double cardan) { angle += share * (cardan - angle); };
    pass(swung.x, flexion_rad);
    pass(swung.y, std::atan2(outward, sagittal));
    pass(twist.x, (shank.x * down - shank.z * forward) / sagittal);
    pass(twist.y, (shank.y - outward * dot(shank, thigh)) / sagittal);
  }
  side[HIP_FLEXION] = swung.x;
  side[HIP_ABDUCTION] = swung.y;
  side[HIP_ROTATION] = std::atan2(-twist.y, -twist.x);
}

// The height of the sole's lower end: the heel or the ball.
inline double foot_height_m(const Positions& joints_m, const Limb& leg, const FootShape& foot) {
  const double shank_m = norm(joints_m[leg.middle] - joints_m[leg.end]);
  const double stature_m = std::isnan(shank_m) ? foot.usual_stature_m : shank_m / foot.shank;
  const double heel_m = joints_m[leg.end].z - foot.ankle_height * stature_m;
  return std::min(heel_m, joints_m[leg.tip].z - foot.ball_height * stature_m);
}

inline void of_leg(const Segments& body, const Limb& leg, const FootShape& foot, double* side) {
  const Vec3 thigh = body.bone(leg.root, leg.middle), shank = body.bone(leg.middle, leg.end);
  of_hip(body.pelvis.hanging(thigh, leg), body.pelvis.hanging(shank, leg), side);
  const double alignment = dot(unit(cross(thigh, shank)), body.hips);
  const double foot_rad = angle_between(shank, body.bone(leg.end, leg.tip));
  side[KNEE_FLEXION] = signed_bend(angle_between(thigh, shank), 3 * alignment);
  side[ANKLE_DORSIFLEXION] = foot_rad - (PI / 2 - foot.slope_rad);
  side[FOOT_HEIGHT] = foot_height_m(body.joints_m, leg, foot);
}

// The lean forward and to the left, and the shoulders' turn to the left.
inline void of_trunk(const Segments& body, Measures& measures) {
  const auto [flexion_rad, side_bend_rad] = swing(body.heading.rising(body.trunk));
  const Vec3 shoulders = Axes::from_up(body.trunk, body.hips).rising(body.shoulders);
  measures[TRUNK_FLEXION] = flexion_rad;
  measures[TRUNK_SIDE_BEND] = side_bend_rad;
  measures[TRUNK_ROTATION] = std::atan2(-shoulders.x, shoulders.y);
}

// NaN with no face. Halfway from the eyes to the nose is level with the ears.
inline Axes face_of(const Landmarks& at_m) {
  const Vec3 front_m = at_m[NOSE] / 2 + (at_m[LEFT_EYE] + at_m[RIGHT_EYE]) / 4;
  const Vec3 ears = direction(at_m[LEFT_EAR] - at_m[RIGHT_EAR]);
  const Vec3 up = direction(cross(unit(front_m - (at_m[LEFT_EAR] + at_m[RIGHT_EAR]) / 2), ears));
  return {cross(ears, up), ears, up};
}

// The head's turn on the thorax. With no face, the head's centre gives two of three.
inline void of_neck(const Segments& body, const Axes& face, Measures& measures) {
  const Vec3 crown = body.thorax.rising(or_else(face.up, body.bone(NECK, HEAD)));
  // Where the neck itself stands in for the trunk, there is nothing to bend it against.
  const auto [flexion_rad, side_bend_rad] = swing(missing(body.back) ? UNSEEN : crown);
  const auto [forward, left] = unswung(body.thorax.rising(face.forward), crown);
  measures[NECK_FLEXION] = flexion_rad;
  measures[NECK_SIDE_BEND] = side_bend_rad;
  measures[NECK_ROTATION] = std::atan2(left, forward);
}

using Planes = std::array<RisingPlane, 2>;

inline Measures of_body(const Positions& joints_m, const Axes& face, const Planes& planes,
                        const FootShape& foot) {
  const Segments body{joints_m};
  Measures measures;
  for (const int side : {0, 1}) {
    of_arm(body, ARMS[side], planes[side], &measures[side * SIDE_COUNT]);
    of_leg(body, LEGS[side], foot, &measures[side * SIDE_COUNT]);
  }
  of_trunk(body, measures);
  of_neck(body, face, measures);
  return measures;
}

}  // namespace angles
