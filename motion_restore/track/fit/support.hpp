// Terms that give a single view its depth: joints move smoothly, and feet stand on the floor.
#pragma once

#include "motion_restore/track/fit/terms.hpp"

// A row of `Support.holds`. A joint is `held` and `planted` by shares from 0 to 1.
struct Hold {
  Vec3 before_m, sight;
  double held, speed_m_s, planted, sole_m;
};

namespace support {

// How far a joint that is still in the image wanders in depth, in a second.
constexpr auto WANDER_M = per_joint(0.15, {0.15, 0.2, 0.2, 0.2}, {0.15, 0.2, 0.02, 0.02});
constexpr double WANDER_PER_SPEED_S = 1.2;  // with less, a walker's depth lags behind
constexpr double WANDER_LIMIT = 3;
constexpr double SOLE_SPREAD_M = 0.015, LIFTED_M = 0.05;

// A joint's depth changes about as fast as its image does.
inline void steadiness(System& system, const Figure& figure, const PerJoint<Hold>& holds,
                       double dt_s) {
  for (int joint = HEAD; joint < JOINT_COUNT; ++joint) {
    const Hold& hold = holds[joint];
    if (!hold.held) continue;
    const double wander_m =
        (WANDER_M[joint] + WANDER_PER_SPEED_S * hold.speed_m_s) * std::sqrt(dt_s);
    Term move_m(dot(figure.joints_m[joint] - hold.before_m, hold.sight));
    system.add_tolerant(move_m.by_joint(joint, hold.sight), wander_m, WANDER_LIMIT);
  }
}

// An ankle or a ball that is still and near the floor is on it.
inline void footing(System& system, const Figure& figure, const Build& build,
                    const PerJoint<Hold>& holds) {
  for (int joint = HEAD; joint < JOINT_COUNT; ++joint) {
    if (!holds[joint].planted) continue;
    const auto [x, y, z] = figure.joints_m[joint];
    const double floor_m = build[FLOOR_HEIGHT] + build[FLOOR_BY_X] * x + build[FLOOR_BY_Y] * y;
    const double lift_m = z - holds[joint].sole_m - floor_m;
    Term lift(lift_m);
    lift.by_joint(joint, UP)
        .by_build(FLOOR_HEIGHT, -1)
        .by_build(FLOOR_BY_X, -x)
        .by_build(FLOOR_BY_Y, -y);
    system.add(lift, holds[joint].planted / (SOLE_SPREAD_M * (1 + square(lift_m / LIFTED_M))));
  }
}

}  // namespace support
