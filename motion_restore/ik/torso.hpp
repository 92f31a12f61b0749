// The torso's bounding box, which elbows and knees stay out of.
#pragma once

#include "motion_restore/body/joints.hpp"

namespace torso {

constexpr double HALF_DEPTH = 0.062, HALF_WIDTH = 0.088;  // as shares of stature
// The bone then draws the joint back a little, to keep its length.
constexpr double CLEARANCE = 1.15;

// It runs from the pelvis to the neck, and faces midway between the hips and the shoulders.
struct Box {
  Mat3 frame;
  Vec3 centre_m, halves_m;

  Box(const Positions& joints_m, double height_m) {
    const Vec3 trunk_m = joints_m[NECK] - joints_m[PELVIS], up = unit(trunk_m);
    Vec3 left = ZERO;
    for (const Girdle& girdle : GIRDLES) {
      left += unit(joints_m[girdle.left] - joints_m[girdle.middle]);
    }
    frame = body_frame(across(left, up), up);
    centre_m = joints_m[PELVIS] + trunk_m / 2;
    halves_m = {HALF_DEPTH * height_m, HALF_WIDTH * height_m, norm(trunk_m) / 2};
  }

  // How far a point in the box's frame is inside each pair of faces.
  Vec3 depths_m(Vec3 local_m) const {
    return halves_m - Vec3{std::abs(local_m.x), std::abs(local_m.y), std::abs(local_m.z)};
  }
};

inline double least(Vec3 a) { return std::min({a.x, a.y, a.z}); }

inline PerLimb<double> depths_m(const PerLimb<Vec3>& points_m, const Positions& joints_m,
                                double height_m) {
  const Box box(joints_m, height_m);
  PerLimb<double> inside_m;
  for (int i = 0; i < LIMB_COUNT; ++i) {
    inside_m[i] = std::max(least(box.depths_m(into(box.frame, points_m[i] - box.centre_m))), 0.0);
  }
  return inside_m;
}

inline PerLimb<Vec3> outside_m(PerLimb<Vec3> points_m, const Positions& joints_m, double height_m) {
  const Box box(joints_m, height_m);
  for (Vec3& point_m : points_m) {
    const Vec3 local_m = into(box.frame, point_m - box.centre_m), depths_m = box.depths_m(local_m);
    if (!(least(depths_m) > 0)) continue;
    const int face = depths_m.y < depths_m.x;
    const double move_m = CLEARANCE * std::copysign(depths_m[face], local_m[face]);
    point_m += out_of(box.frame, move_m * IDENTITY[face]);
  }
  return points_m;
}

}  // namespace torso
