#include "motion_restore/vectors/ufunc.hpp"
// Python's headers come first.
#include <numeric>

#include "motion_restore/vectors/vectors.hpp"

using AnyVector = std::vector<double>;

static double inner(const AnyVector& a, const AnyVector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

static AnyVector any_unit(AnyVector a) {
  const double length = std::sqrt(inner(a, a) + 1e-60);
  for (double& part : a) part /= length;
  return a;
}

static std::array<double, 1> dot_column(Vec3 a, Vec3 b) { return {dot(a, b)}; }
static std::array<double, 1> norm_column(Vec3 a) { return {norm(a)}; }

PyMODINIT_FUNC PyInit_native() {
  using ufunc::entry;
  return ufunc::module({
      entry<across>("across"),
      entry<angle_between>("angle_between"),
      entry<body_frame>("body_frame"),
      entry<cross>("cross"),
      entry<direction>("direction"),
      entry<dot_column>("dot"),
      entry<inner>("inner"),
      entry<into>("into"),
      entry<norm_column>("norm"),
      entry<out_of>("out_of"),
      entry<any_unit>("unit"),
  });
}
