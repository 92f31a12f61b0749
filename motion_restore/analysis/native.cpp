#include "motion_restore/vectors/ufunc.hpp"
// Python's headers come first.
#include "motion_restore/analysis/nudges.hpp"

static Mat3 rows(const Axes& axes) { return {axes.forward, axes.left, axes.up}; }

static Mat3 axes_from_up(Vec3 up, Vec3 roughly_left) {
  return rows(Axes::from_up(up, roughly_left));
}

static std::tuple<Vec3, Vec3, Vec3, Mat3, Mat3, Mat3> segments(const Positions& joints_m) {
  const Segments body{joints_m};
  return {body.trunk,         body.hips,         body.shoulders,
          rows(body.heading), rows(body.pelvis), rows(body.thorax)};
}

static std::vector<angles::Planes> rising_planes(const std::vector<Positions>& frames_m,
                                                 angles::Planes planes) {
  std::vector<angles::Planes> each;
  for (const Positions& joints_m : frames_m) {
    const Segments body{joints_m};
    for (const int side : {0, 1}) planes[side].step(angles::upper_arm(body, ARMS[side]));
    each.push_back(planes);
  }
  return each;
}

PyMODINIT_FUNC PyInit_native() {
  using ufunc::entry;
  return ufunc::module({
      entry<axes_from_up>("axes_from_up"),
      entry<nudges::measure>("measure"),
      entry<rising_planes>("rising_planes"),
      entry<segments>("segments"),
  });
}
