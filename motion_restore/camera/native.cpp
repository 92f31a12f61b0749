#include "motion_restore/vectors/ufunc.hpp"
// Python's headers come first.
#include "motion_restore/vectors/linear.hpp"
#include "motion_restore/vectors/vectors.hpp"

using std::vector;

static double miss_m(Vec3 origin_m, Vec3 ray, Vec3 point_m) {
  return norm(across(point_m - origin_m, ray));
}

// Minimises sum_v w_v |(I - d_v d_v^T)(x - c_v)|^2 + slack |x|^2, for rays d from centres c.
// Returns x, and the inverse of that sum's matrix.
static std::tuple<Vec3, Mat3> nearest(const vector<Vec3>& origins_m, const vector<Vec3>& rays,
                                      const vector<double>& weights, double slack) {
  Mat3 firmness = slack * IDENTITY;
  Vec3 pull_m = ZERO;
  for (size_t view = 0; view < rays.size(); ++view) {
    if (missing(rays[view])) continue;
    firmness += weights[view] * (IDENTITY - outer(rays[view], rays[view]));
    pull_m += weights[view] * across(origins_m[view], rays[view]);
  }
  Matrix<3> left;
  Matrix<3, 4> right{};
  for (int i = 0; i < 3; ++i) {
    left[i] = {firmness[i].x, firmness[i].y, firmness[i].z};
    right[i][i] = 1, right[i][3] = pull_m[i];
  }
  const Matrix<3, 4> solved = solve(left, right);
  auto column = [&](int j) { return Vec3{solved[0][j], solved[1][j], solved[2][j]}; };
  return {column(3), {column(0), column(1), column(2)}};
}

static Vec3 intersect(const vector<Vec3>& origins_m, const vector<Vec3>& rays,
                      const vector<double>& weights) {
  int seen = 0;
  for (size_t view = 0; view < rays.size(); ++view) {
    seen += weights[view] > 0 && !missing(rays[view]);
  }
  // The tiny slack keeps the system solvable for parallel rays.
  return seen < 2 ? UNSEEN : std::get<Vec3>(nearest(origins_m, rays, weights, 1e-12));
}

PyMODINIT_FUNC PyInit_native() {
  using ufunc::entry;
  return ufunc::module({
      entry<intersect>("intersect"),
      entry<miss_m>("miss_m"),
      entry<nearest>("nearest"),
  });
}
