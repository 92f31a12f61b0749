// Moving the joints as little as their uncertainty allows, until the bones have their lengths.
#pragma once

#include <vector>

#include "motion_restore/ik/spine.hpp"
#include "motion_restore/vectors/linear.hpp"

namespace bones {

constexpr int PASSES = 3;
constexpr size_t MAX_LINKS = 12;
constexpr double NO_SAY_M = 10;

struct Link {
  int start, end;
  double length_m;
};

// Puts each girdle's middle midway between its sides. The less sure a joint, the more it gives way.
template <class T>
PerJoint<T> tied(PerJoint<T> values, const PerJoint<double>& variances_m2) {
  for (const auto [middle, left, right] : GIRDLES) {
    const double whole_m2 = variances_m2[middle] + (variances_m2[left] + variances_m2[right]) / 4;
    const T miss = (values[middle] - (values[left] + values[right]) / 2) / whole_m2;
    values[middle] -= variances_m2[middle] * miss;
    for (const int side : {left, right}) values[side] += variances_m2[side] / 2 * miss;
  }
  return values;
}

// Minimises sum_j |x_j - p_j|^2 / s_j^2, subject to the links' lengths and to `tied`.
//
// Each pass solves the linearised problem for its Lagrange multipliers. A correction runs along its
// bone, so it hardly bends a straight limb.
inline Positions fit_lengths(const Positions& seen_m, const PerJoint<double>& variances_m2,
                             const std::vector<Link>& links) {
  Positions origins_m;
  for (int j = 0; j < JOINT_COUNT; ++j) origins_m[j] = or_else(seen_m[j], ZERO);
  origins_m = tied(origins_m, variances_m2);
  const size_t count = links.size();
  std::array<PerJoint<double>, MAX_LINKS> responses{};  // of each joint, to a pull on a link
  for (size_t i = 0; i < count; ++i) {
    responses[i][links[i].end] = variances_m2[links[i].end];
    responses[i][links[i].start] = -variances_m2[links[i].start];
    responses[i] = tied(responses[i], variances_m2);
  }
  Positions joints_m = origins_m;
  for (int pass = 0; pass < PASSES; ++pass) {
    std::array<Vec3, MAX_LINKS> directions;
    Matrix<MAX_LINKS> system = identity<MAX_LINKS>();
    Matrix<MAX_LINKS, 1> misses_m{};
    for (size_t i = 0; i < count; ++i) {
      const auto [start, end, length_m] = links[i];
      directions[i] = unit(joints_m[end] - joints_m[start] + 1e-12 * UP);
      misses_m[i][0] = length_m - dot(directions[i], origins_m[end] - origins_m[start]);
      for (size_t k = 0; k <= i; ++k) {
        system[k][i] =
            (responses[k][end] - responses[k][start]) * dot(directions[k], directions[i]);
      }
      system[i][i] += 1e-12;
    }
    const auto pulls = solve(system, misses_m);
    joints_m = origins_m;
    for (size_t i = 0; i < count; ++i) {
      for (int j = 0; j < JOINT_COUNT; ++j) {
        joints_m[j] += responses[i][j] * pulls[i][0] * directions[i];
      }
    }
  }
  for (int j = 0; j < JOINT_COUNT; ++j) joints_m[j] = missing(seen_m[j]) ? UNSEEN : joints_m[j];
  return joints_m;
}

// The links but the trunk's. A girdle is one. Hands and feet give only a direction, and a limb
// whose middle is hidden has its `spans_m` from root to end.
inline std::vector<Link> links_of(const Positions& joints_m, const PerJoint<double>& lengths_m,
                                  const PerLimb<double>& spans_m) {
  std::vector<Link> links;
  auto hold = [&](int start, int end, double length_m) {
    if (!missing(joints_m[end] - joints_m[start])) links.push_back({start, end, length_m});
  };
  for (const int joint : {HEAD, LEFT_SHOULDER, LEFT_HIP}) {
    hold(parent(joint), joint, lengths_m[joint]);
  }
  for (int i = 0; i < LIMB_COUNT; ++i) {
    const Limb& limb = LIMBS[i];
    hold(limb.root, limb.middle, lengths_m[limb.middle]);
    hold(limb.middle, limb.end, lengths_m[limb.end]);
    if (missing(joints_m[limb.middle])) hold(limb.root, limb.end, spans_m[i]);
  }
  return links;
}

// Moves the halves of the body apart, or together, until the trunk has its span.
inline void stretch_trunk(Positions& joints_m, double span_m) {
  const Vec3 trunk_m = joints_m[NECK] - joints_m[PELVIS];
  const Vec3 half_m = (span_m * unit(trunk_m) - trunk_m) / 2;
  joints_m[PELVIS] -= half_m;
  for (const int joint : {SPINE, NECK, HEAD}) joints_m[joint] += half_m;
  for (const Limb& limb : LIMBS) {
    for (int joint = limb.root; joint <= limb.tip; ++joint) {
      joints_m[joint] += limb.is_leg ? -half_m : half_m;
    }
  }
}

// The body nearest to the guesses whose bones have their lengths. A missing joint stays so, but for
// the spine. `known` joints were seen.
inline Positions place(const Positions& guesses_m, const PerJoint<double>& deviations_m,
                       const PerJoint<bool>& known, const PerJoint<double>& lengths_m,
                       const PerLimb<double>& spans_m, double spine_doubt_m) {
  PerJoint<double> variances_m2;
  for (int j = 0; j < JOINT_COUNT; ++j) variances_m2[j] = square(deviations_m[j]);
  // A real trunk's length changes with every shrug. If that pushed on seen hips and shoulders it
  // would bend the knees and elbows, so then each half of the body moves as a whole.
  bool halved = true;
  for (const auto [middle, left, right] : GIRDLES) {
    const bool repeats_sides = !known[middle] || (known[left] && known[right]);
    if (repeats_sides) variances_m2[middle] = square(deviations_m[middle] + NO_SAY_M);
    halved = halved && known[left] && known[right];
  }
  std::vector<Link> links = links_of(guesses_m, lengths_m, spans_m);
  if (!halved) links.push_back({PELVIS, NECK, Back(guesses_m, lengths_m).span_m(spine_doubt_m)});
  Positions joints_m = fit_lengths(guesses_m, variances_m2, links);
  for (const Limb& limb : LIMBS) {
    // A hand or foot keeps its direction, unless it is surer than its wrist or ankle.
    const double follows = std::min(variances_m2[limb.tip] / variances_m2[limb.end], 1.0);
    joints_m[limb.tip] += follows * (joints_m[limb.end] - guesses_m[limb.end]);
  }
  if (halved) stretch_trunk(joints_m, Back(joints_m, lengths_m).span_m(spine_doubt_m));
  joints_m[SPINE] = Back(joints_m, lengths_m).spine_m();
  return joints_m;
}

}  // namespace bones
