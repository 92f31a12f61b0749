// Small moves of the joints, whose effect on an angle gives its rate and its variance.
#pragma once

#include <tuple>

#include "motion_restore/analysis/angles.hpp"

namespace nudges {

using angles::Measures;

constexpr double MOMENT_S = 1e-4;
constexpr double NO_VARIANCE_M2 = 1e-12;

// The columns of a covariance's Cholesky factor, which may be flat in some direction. The squares
// of their effects add up to the variance that it causes. What is not stated does not move.
inline std::array<Vec3, 3> steps_m(Mat3 rest_m2) {
  std::array<Vec3, 3> steps{};
  for (int axis = 0; axis < 3; ++axis) {
    const double pivot_m2 = rest_m2[axis][axis];
    if (pivot_m2 > NO_VARIANCE_M2) steps[axis] = or_else(rest_m2[axis] / std::sqrt(pivot_m2), ZERO);
    rest_m2 = rest_m2 - outer(steps[axis], steps[axis]);
  }
  return steps;
}

// The values, their rates and their variances. Joints of one of the `groups`, which count from 0,
// move at once.
inline std::tuple<Measures, Measures, Measures> measure(
    const Positions& joints_m, const Positions& velocities_m_s,
    const PerJoint<Mat3>& covariances_m2, const angles::Landmarks& landmarks_m,
    const angles::Planes& planes, const angles::FootShape& foot, const PerJoint<double>& groups) {
  const Axes face = angles::face_of(landmarks_m);
  const Measures values = angles::of_body(joints_m, face, planes, foot);
  auto changes = [&](auto move_m) {
    Positions moved_m = joints_m;
    bool moves = false;
    for (int j = 0; j < JOINT_COUNT; ++j) {
      const Vec3 step_m = move_m(j);
      moved_m[j] += step_m;
      moves = moves || dot(step_m, step_m) > 0;
    }
    if (!moves) return Measures{};
    Measures after = angles::of_body(moved_m, face, planes, foot);
    for (int i = 0; i < angles::COUNT; ++i) after[i] = wrapped(after[i] - values[i]);
    return after;
  };

  Measures rates = changes([&](int j) { return MOMENT_S * or_else(velocities_m_s[j], ZERO); });
  for (double& rate : rates) rate /= MOMENT_S;

  PerJoint<std::array<Vec3, 3>> steps;
  std::transform(covariances_m2.begin(), covariances_m2.end(), steps.begin(), steps_m);
  Measures variances{};
  const double last_group = *std::max_element(groups.begin(), groups.end());
  for (int group = 0; group <= last_group; ++group) {
    for (int axis = 0; axis < 3; ++axis) {
      const Measures change =
          changes([&](int j) { return groups[j] == group ? steps[j][axis] : ZERO; });
      for (int i = 0; i < angles::COUNT; ++i) {
        variances[i] += std::isnan(change[i]) ? 0 : square(change[i]);
      }
    }
  }
  return {values, rates, variances};
}

}  // namespace nudges
