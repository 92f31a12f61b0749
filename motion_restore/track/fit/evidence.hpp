// Terms for what the cameras saw: each joint's rays, and the network's own guess at depth.
#pragma once

#include <vector>

#include "motion_restore/track/fit/terms.hpp"

// One view of one joint, as in `Views`.
struct Sighting {
  Vec3 origin_m, ray;
  double weight;
  Vec3 guess_m;
};

using Views = std::vector<PerJoint<Sighting>>;

namespace evidence {

// One view's error in a joint that it is sure of: across the limb, and along a straight one.
constexpr auto ACROSS_M = per_joint(0.02, {0.015, 0.01, 0.011, 0.014}, {0.02, 0.01, 0.01, 0.013});
constexpr auto ALONG_M = per_joint(0.02, {0.015, 0.025, 0.02, 0.018}, {0.022, 0.025, 0.022, 0.015});
constexpr double BEND_GAIN = 0.7;  // a bend marks the place of an elbow or a knee
constexpr double DOUBT_M = 0.035;  // added at a confidence of one half
constexpr double END_ON_GAIN = 2;  // in the error along a limb that points at the camera
// An arm in front of the trunk is often quite misplaced, so its rays are given up sooner.
constexpr auto RAY_LIMITS = per_joint(2.5, {2.5, 1.2, 1.2, 1.2}, {2.5, 2.5, 2.5, 2.5});

// The network's error in the sine of a link's angle out of the image.
constexpr auto DEPTH_SPREADS =
    per_link({0.15, 0.3, 0.12, 0.12}, {0.22, 0.3, 0.4}, {0.21, 0.24, 0.3});
constexpr double UNGUESSED_SPREAD = 0.6, DEPTH_LIMIT = 4;

// Two terms for each ray: the joint lies on it. `line` is the way in which it is hard to place.
inline void rays(System& system, const Figure& figure, const Views& views, double noise, int joint,
                 Vec3 line, double along_m) {
  line = unit(line + Vec3{1e-4, 2e-4, 3e-4});
  for (const auto& view : views) {
    const Sighting& seen = view[joint];
    const Vec3 towards_m = figure.joints_m[joint] - seen.origin_m,
               aside = unit(cross(seen.ray, line));
    const Vec3 normals[] = {aside, cross(aside, seen.ray)};
    const double sure_m[] = {ACROSS_M[joint],
                             along_m * (1 + END_ON_GAIN * square(square(dot(seen.ray, line))))};
    const double doubt_m2 = square(DOUBT_M) * std::max(1 / (seen.weight + 1e-12) - 1, 0.0);
    double variances_m2[2], misses_m[2], fading = 1;
    for (const int i : {0, 1}) {
      variances_m2[i] = square(noise * sure_m[i]) + doubt_m2;
      misses_m[i] = dot(normals[i], towards_m);
      fading += square(misses_m[i] / RAY_LIMITS[joint]) / variances_m2[i];
    }
    for (const int i : {0, 1}) {
      // A miss is an angle. Held in metres, it would draw the body towards the camera.
      const Vec3 gradient = normals[i] - misses_m[i] / dot(towards_m, towards_m) * towards_m;
      system.add(Term(misses_m[i]).by_joint(joint, gradient),
                 1 / std::sqrt(variances_m2[i] * fading));
    }
  }
}

// The network's guess at a link, in one view.
struct Depth {
  Vec3 sight;
  double sine, spread, sureness;
};

inline std::vector<Depth> depths(const Views& views, const Figure& figure, int link) {
  const auto [start, end] = LINKS[link];
  double total = 0;
  for (const auto& view : views) total += std::min(view[start].weight, view[end].weight);
  // The network errs alike in every view, so views share one vote, and rays outvote it. A leg's
  // rays are the more reliable, so there the vote shrinks.
  const double shared = std::pow(std::max(total, 1.0), link >= link_of(LEGS[0], UPPER) ? 1.5 : 1);
  std::vector<Depth> found;
  for (const auto& view : views) {
    const Vec3 sight = unit(view[start].ray + view[end].ray);
    const double sine = dot(unit(view[end].guess_m - view[start].guess_m), sight);
    const double least = std::min(view[start].weight, view[end].weight);
    const double sureness = figure.present[link] * std::sqrt(least) / shared;
    found.push_back(std::isnan(sine) ? Depth{sight, 0, UNGUESSED_SPREAD, sureness}
                                     : Depth{sight, sine, DEPTH_SPREADS[link], sureness});
  }
  return found;
}

// `noise` is the detector's against its usual.
inline void add_terms(System& system, const Figure& figure, const Views& views, double noise) {
  const Positions& at_m = figure.joints_m;
  auto hold = [&](int joint, int from, int to, double bend = 0) {
    const double along_m = ALONG_M[joint] + BEND_GAIN * bend * (ACROSS_M[joint] - ALONG_M[joint]);
    rays(system, figure, views, noise, joint, at_m[to] - at_m[from], along_m);
  };
  hold(HEAD, NECK, HEAD);
  for (const Limb& limb : LIMBS) {
    const double straight =
        std::max(dot(figure.along(limb, UPPER), figure.along(limb, LOWER)), 0.0);
    hold(limb.root, PELVIS, NECK);
    hold(limb.middle, limb.root, limb.end, 1 - straight);
    hold(limb.end, limb.middle, limb.end);
    hold(limb.tip, limb.end, limb.tip);
  }
  for (int link = 0; link < LINK_COUNT; ++link) {
    const Vec3 direction = figure.directions[link];
    for (const Depth& depth : depths(views, figure, link)) {
      Term miss(dot(direction, depth.sight) - depth.sine);
      miss.by_direction(figure, link, across(depth.sight, direction));
      system.add_tolerant(miss, depth.spread, DEPTH_LIMIT, depth.sureness);
    }
  }
}

}  // namespace evidence
