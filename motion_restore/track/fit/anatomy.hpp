// Terms that hold for any body: bones keep their lengths, knees are hinges, a trunk is square.
#pragma once

#include "motion_restore/track/fit/terms.hpp"

namespace anatomy {

// How much a link's length seems to change from one pose to another.
constexpr auto STRETCH_M =
    per_link({0.025, 0.025, 0.02, 0.012}, {0.015, 0.015, 0.015}, {0.015, 0.012, 0.012});
constexpr double STRETCH_LIMIT = 3;

constexpr double KNOCK_RAD = 0.04;  // a straight knee's sideways bend
constexpr double HIP_TWIST_RAD = 0.6, UNSEEN_HIP_TWIST_RAD = 0.2, HINGE_LIMIT = 4;
constexpr double OVERSTRETCH_RAD = 0.1;
constexpr double STANCE_RAD = 0.08, STANCE_SPREAD_RAD = 0.15, STANCE_LIMIT = 2;
constexpr double SLANT_RAD = 0.2, TRUNK_TWIST_RAD = 0.5, SQUARE_LIMIT = 2;

// Each link has its length.
inline void lengths(System& system, const Figure& figure, const Build& build) {
  for (int link = 0; link < LINK_COUNT; ++link) {
    Term stretch_m(figure.lengths_m[link] - build[link]);
    stretch_m.by_span(link, figure.directions[link]).by_build(link, -1);
    system.add_tolerant(stretch_m, STRETCH_M[link], STRETCH_LIMIT, figure.present[link]);
  }
}

// A knee bends about the hips' axis, give or take the hip's twist.
//
// A detector cannot tell where along a straight leg the knee is. Two views that choose differently
// meet beside the leg, which without this term reads as flexion.
inline void knee(System& system, const Figure& figure, const Limb& leg, bool alone) {
  if (!figure.has(leg, UPPER) || !figure.has(leg, LOWER) || !figure.present[TRUNK]) return;
  const Vec3 thigh = figure.along(leg, UPPER), bend = figure.along(leg, LOWER) - thigh;
  const Vec3 down = -figure.directions[TRUNK], left = figure.directions[HIPS];
  // The hips' axis, carried by the shortest turn from hanging down to the thigh's direction.
  const Vec3 axis = left - dot(thigh, left) / (1.01 + dot(thigh, down)) * (down + thigh);
  auto bend_towards = [&](Vec3 way) {
    return Term(dot(way, bend))
        .by_direction(figure, link_of(leg, LOWER), way)
        .by_direction(figure, link_of(leg, UPPER), -way);
  };
  const Vec3 backward = cross(axis, thigh);
  const double flexed = dot(backward, bend);
  const double twist_rad = alone ? UNSEEN_HIP_TWIST_RAD : HIP_TWIST_RAD;
  system.add_tolerant(bend_towards(axis), std::hypot(KNOCK_RAD, twist_rad * flexed), HINGE_LIMIT);
  if (flexed < 0) system.add(bend_towards(backward), 1 / OVERSTRETCH_RAD);
}

// A thigh is near the sagittal plane. It is for a knee that one view alone sees.
inline void stance(System& system, const Figure& figure, const Limb& leg) {
  const Vec3 thigh = figure.along(leg, UPPER), left = figure.directions[HIPS];
  Term aside(dot(thigh, left) - leg.leftward * STANCE_RAD);
  aside.by_direction(figure, link_of(leg, UPPER), across(left, thigh));
  system.add_tolerant(aside, STANCE_SPREAD_RAD, STANCE_LIMIT,
                      figure.has(leg, UPPER) && figure.present[HIPS]);
}

// The shoulders and the hips are square to the trunk, and to each other.
inline void girdles(System& system, const Figure& figure) {
  if (!figure.present[TRUNK]) return;
  const Vec3 up = figure.directions[TRUNK];
  for (const int link : {SHOULDERS, HIPS}) {
    Term slant(dot(figure.directions[link], up));
    system.add_tolerant(slant.by_direction(figure, link, up), SLANT_RAD, SQUARE_LIMIT);
  }
  const Vec3 shoulders = figure.directions[SHOULDERS], hips = figure.directions[HIPS];
  const Vec3 forward = unit(cross(shoulders + hips, up));
  Term twist(dot(shoulders - hips, forward));
  twist.by_direction(figure, SHOULDERS, forward).by_direction(figure, HIPS, -forward);
  system.add_tolerant(twist, TRUNK_TWIST_RAD, SQUARE_LIMIT);
}

inline void add_terms(System& system, const Figure& figure, const Build& build,
                      const PerJoint<bool>& alone) {
  lengths(system, figure, build);
  girdles(system, figure);
  for (const Limb& leg : LEGS) {
    knee(system, figure, leg, alone[leg.middle]);
    if (alone[leg.middle]) stance(system, figure, leg);
  }
}

}  // namespace anatomy
