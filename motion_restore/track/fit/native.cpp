// Gauss-Newton steps on one instant's terms, with what is known of the build as a prior.
#include "motion_restore/vectors/ufunc.hpp"
// Python's headers come first.
#include "motion_restore/track/fit/anatomy.hpp"
#include "motion_restore/track/fit/spread.hpp"
#include "motion_restore/track/fit/support.hpp"

// What is left after a smaller step is taken up by the next frame's.
constexpr double SETTLED_M = 0.03;
constexpr double REVERSED = -0.08;  // the product of two sines that plainly disagree

using Flags = PerJoint<bool>;
using Information = Matrix<BUILD_SIZE>;

// The terms of one instant by itself, about a figure and a `build`.
static System linearised(const Views& views, double noise, const Flags& alone,
                         const PerJoint<Hold>& holds, const Build& believed,
                         const Information& information, const Figure& figure, const Build& build) {
  System system;
  evidence::add_terms(system, figure, views, noise);
  anatomy::add_terms(system, figure, build, alone);
  support::footing(system, figure, build, holds);
  // 1 m of deviation holds a joint that nothing else does.
  for (int i = 0; i < POSE_SIZE; ++i) system.hessian[i][i] += 1;
  for (int i = 0; i < BUILD_SIZE; ++i) {
    for (int k = 0; k < BUILD_SIZE; ++k) {
      system.hessian[POSE_SIZE + i][POSE_SIZE + k] += information[i][k];
      system.gradient[POSE_SIZE + i][0] += information[i][k] * (build[k] - believed[k]);
    }
  }
  return system;
}

static std::tuple<Positions, Build> settle(const Views& views, double noise, const Flags& placed,
                                           const Flags& alone, const PerJoint<Hold>& holds,
                                           const Build& believed, const Information& information,
                                           const Positions& guess_m, double dt_s, double steps) {
  Figure figure(guess_m, placed);
  Build build = believed;
  for (double largest = INFINITY; steps > 0 && largest >= SETTLED_M; --steps) {
    System system = linearised(views, noise, alone, holds, believed, information, figure, build);
    support::steadiness(system, figure, holds, dt_s);
    const auto change = solve(system.hessian, system.gradient);
    Positions joints_m = figure.joints_m;
    for (int joint = HEAD; joint < JOINT_COUNT; ++joint) {
      const int x = unknown_of(joint);
      joints_m[joint] -= {change[x][0], change[x + 1][0], change[x + 2][0]};
    }
    for (int i = 0; i < BUILD_SIZE; ++i) build[i] -= change[POSE_SIZE + i][0];
    figure = Figure(joints_m, placed);
    largest = 0;
    for (const auto& [each] : change) largest = std::max(largest, std::abs(each));
  }
  return {figure.joints_m, build};
}

// It leaves out the past, which only repeats this instant's errors.
static std::tuple<spread::Covariances, Mat3, Information, Build, PerLink<bool>> review(
    const Views& views, double noise, const Flags& placed, const Flags& alone,
    const PerJoint<Hold>& holds, const Build& believed, const Information& information,
    const Positions& joints_m, Build build, double lasting_noise, double sure) {
  const Figure figure(joints_m, placed);
  const System system =
      linearised(views, noise, alone, holds, believed, information, figure, build);
  const Matrix<UNKNOWNS> whole = solve(system.hessian, identity<UNKNOWNS>());
  Information of_build;
  for (int i = 0; i < BUILD_SIZE; ++i) {
    const Vector<UNKNOWNS>& row = whole[POSE_SIZE + i];
    std::copy(row.begin() + POSE_SIZE, row.end(), of_build[i].begin());
    for (int k = 0; k < UNKNOWNS; ++k) build[i] -= row[k] * system.gradient[k][0];
  }
  spread::Covariances own_m2 = spread::own_m2(whole, placed, alone, lasting_noise);
  spread::add_legs(own_m2, figure, placed);
  spread::add_disputes(own_m2, figure, views, sure);
  for (const Limb& limb : LIMBS) spread::add_depths(own_m2, figure, views, limb, alone);
  PerLink<bool> reversed;
  for (int link = 0; link < LINK_COUNT; ++link) {
    reversed[link] = spread::Leaning(views, figure, link).agreement < REVERSED;
  }
  return {own_m2, spread::centre_of(placed).covariance_m2(whole), of_build, build, reversed};
}

PyMODINIT_FUNC PyInit_native() {
  return ufunc::module({ufunc::entry<review>("review"), ufunc::entry<settle>("settle")});
}
