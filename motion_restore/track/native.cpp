#include "motion_restore/vectors/ufunc.hpp"
// Python's headers come first.
#include "motion_restore/body/joints.hpp"

constexpr int POINT_COUNT = JOINT_COUNT + LANDMARK_COUNT;

template <class T>
using PerPoint = std::array<T, POINT_COUNT>;

// A detector guesses well at a limb behind the body, but only invents those behind a table. So
// both legs, or both arms, are left out of a view that is sure of no part of them.
static void drop_hidden(PerPoint<double>& weights, const Limb (&limbs)[2], double min_confidence) {
  for (const Limb& limb : limbs) {
    const double surest = std::max({weights[limb.middle], weights[limb.end], weights[limb.tip]});
    if (surest >= min_confidence) return;
  }
  for (const Limb& limb : limbs) weights[limb.middle] = weights[limb.end] = weights[limb.tip] = 0;
}

// Beyond a knee that is hidden, a faint foot is as invented as the knee. It gives way to a view
// that is surer of it.
static void doubt_invented(PerPoint<double>& weights, const PerPoint<double>& surest,
                           const Limb& leg, double min_confidence) {
  constexpr double FAINT = 0.6;
  if (weights[leg.middle] >= min_confidence || weights[leg.end] >= FAINT) return;
  if (surest[leg.end] < min_confidence || surest[leg.end] == weights[leg.end]) return;
  for (const int joint : {leg.end, leg.tip}) weights[joint] *= square(weights[leg.middle]);
}

static std::tuple<PerPoint<Vec3>, PerPoint<double>, PerPoint<Vec3>> view_in_world(
    const PerPoint<Pixel>& normalised, PerPoint<double> weights, const PerPoint<double>& surest,
    PerPoint<Vec3> guesses_m, Mat3 world_to_camera, double min_confidence) {
  PerPoint<Vec3> rays;
  for (int i = 0; i < POINT_COUNT; ++i) {
    rays[i] = unit(into(world_to_camera, {normalised[i].x, normalised[i].y, 1}));
    guesses_m[i] = into(world_to_camera, guesses_m[i]);
    if (missing(rays[i])) weights[i] = 0;
  }
  drop_hidden(weights, ARMS, min_confidence);
  drop_hidden(weights, LEGS, min_confidence);
  for (const Limb& leg : LEGS) doubt_invented(weights, surest, leg, min_confidence);
  for (int i = 0; i < POINT_COUNT; ++i) {
    if (weights[i] == 0) rays[i] = ZERO;
  }
  return {rays, weights, guesses_m};
}

static PerJoint<Pixel> sure_steps(const PerJoint<Pixel>& then, const PerJoint<Pixel>& now,
                                  const PerJoint<bool>& sure, double longest) {
  Pixel least{INFINITY, INFINITY}, most{-INFINITY, -INFINITY};
  for (int joint = 0; joint < JOINT_COUNT; ++joint) {
    if (!sure[joint]) continue;
    least = {std::min(least.x, then[joint].x), std::min(least.y, then[joint].y)};
    most = {std::max(most.x, then[joint].x), std::max(most.y, then[joint].y)};
  }
  PerJoint<Pixel> steps{};
  if (std::count(sure.begin(), sure.end(), true) < 2) return steps;
  const double extent_px = std::max({most.x - least.x, most.y - least.y, 1.0});
  for (int joint = 0; joint < JOINT_COUNT; ++joint) {
    const Pixel step = 1 / extent_px * (now[joint] - then[joint]);
    if (sure[joint] && norm(step) < longest) steps[joint] = step;
  }
  return steps;
}

// One view alone counts as if a second were half as sure.
static double confidence(const std::vector<double>& weights) {
  double best = 0, second = 0;
  for (double weight : weights) {
    second = std::max(second, std::min(best, weight));
    best = std::max(best, weight);
  }
  return std::sqrt(best * std::max(second, best / 2));
}

PyMODINIT_FUNC PyInit_native() {
  using ufunc::entry;
  return ufunc::module({
      entry<confidence>("confidence"),
      entry<sure_steps>("sure_steps"),
      entry<view_in_world>("view_in_world"),
  });
}
