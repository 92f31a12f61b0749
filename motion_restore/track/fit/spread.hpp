// From the covariance of the whole fit to one for each joint.
#pragma once

#include "motion_restore/track/fit/evidence.hpp"

namespace spread {

using Covariances = PerJoint<Mat3>;

// The part of a detector's error that all views share, so that no number of them reveals it.
constexpr auto LASTING_M =
    per_joint(0.015, {0.01, 0.006, 0.006, 0.012}, {0.016, 0.008, 0.008, 0.01});
constexpr double LEAST_NOISE = 0.5;
// Of the variance of a hinge or an end that two views see. Taken whole, its intervals held 99%.
constexpr double PAIRED_SHARE = 0.75;
constexpr double FOLDED_KNEE_M = 0.022;  // at a right angle or more, where flesh hides the joint
constexpr Vec3 GUESSED_HIPS_M{0.07, 0.02, 0.05};  // forward, leftward and along the trunk
constexpr double UNSEEN_BEND_SHARE = 0.35, LONE_ELBOW_M = 0.015, DEPTH_MISS_SHARE = 0.35;
constexpr double FAIR_MISS_M = 0.03, DISPUTED_SHARE = 0.4;
constexpr auto END_ON_RAD = per_link({0, 0, 0, 0}, {0.3, 0.3, 0}, {0.15, 0.15, 0});

inline Mat3 sphere_m2(double deviation_m) { return square(deviation_m) * IDENTITY; }
inline Mat3 along_m2(Vec3 step_m) { return outer(step_m, step_m); }

// A weighted sum of the free joints.
struct Blend {
  PerJoint<double> shares{};

  void add(int joint, double share) {
    for (const auto [middle, left, right] : GIRDLES) {
      if (joint == middle) return add(left, share / 2), add(right, share / 2);
    }
    shares[joint] += share;
  }

  Mat3 covariance_m2(const Matrix<UNKNOWNS>& whole_m2) const {
    Mat3 sum_m2{};
    for (int a = HEAD; a < JOINT_COUNT; ++a) {
      for (int b = HEAD; b < JOINT_COUNT && shares[a]; ++b) {
        for (int axis = 0; axis < 3; ++axis) {
          const double* row = &whole_m2[unknown_of(a) + axis][unknown_of(b)];
          sum_m2[axis] += shares[a] * shares[b] * Vec3{row[0], row[1], row[2]};
        }
      }
    }
    return sum_m2;
  }
};

// The mean of the joints that the views place. Its error is the one that all joints share.
inline Blend centre_of(const PerJoint<bool>& placed) {
  Blend centre;
  const double count = std::count(placed.begin() + HEAD, placed.end(), true);
  for (int joint = HEAD; joint < JOINT_COUNT; ++joint) centre.shares[joint] = placed[joint] / count;
  return centre;
}

// Each joint's own covariance: that of the joint less the mean of its neighbours.
//
// Angles depend on these, and not on errors that a whole limb shares. They are scaled so that
// joints with independent, equal errors get their own covariance back.
inline Covariances own_m2(const Matrix<UNKNOWNS>& whole_m2, const PerJoint<bool>& placed,
                          const PerJoint<bool>& alone, double noise) {
  const Blend centre = centre_of(placed);
  Covariances own{};
  auto contrast = [&](int joint, std::initializer_list<int> neighbours) {
    const double count = neighbours.size(), scale = 1 / std::sqrt(1 + 1 / count);
    Blend blend, self;
    blend.add(joint, scale);
    for (const int neighbour : neighbours) blend.add(neighbour, -scale / count);
    self.add(joint, 1);
    double total = 0, lasting_m = 0;
    for (int j = HEAD; j < JOINT_COUNT; ++j) {
      total += blend.shares[j] *= placed[j];
      lasting_m += self.shares[j] * LASTING_M[j];
    }
    if (std::abs(total) > 1e-9) {  // the centre stands in for unseen neighbours
      for (int j = HEAD; j < JOINT_COUNT; ++j) blend.shares[j] -= total * centre.shares[j];
    }
    own[joint] =
        blend.covariance_m2(whole_m2) + std::max(noise, LEAST_NOISE) * sphere_m2(lasting_m);
  };
  contrast(PELVIS, {NECK});
  contrast(NECK, {PELVIS});
  contrast(HEAD, {NECK});
  for (const Limb& limb : LIMBS) {
    contrast(limb.root, {mirror(limb.root), limb.middle});
    contrast(limb.middle, {limb.root, limb.end});
    contrast(limb.end, {limb.middle});
    contrast(limb.tip, {limb.end});
    for (const int joint : {limb.middle, limb.end}) {
      if (!alone[joint]) own[joint] = PAIRED_SHARE * own[joint];
    }
  }
  return own;
}

// With no knee placed, as behind a table, a detector puts the hips under the shoulders in every
// view alike, and is sure of them.
inline void add_legs(Covariances& own, const Figure& figure, const PerJoint<bool>& placed) {
  if (!placed[LEFT_KNEE] && !placed[RIGHT_KNEE]) {
    const Mat3 frame = body_frame(figure.directions[SHOULDERS], figure.directions[TRUNK]);
    for (int axis = 0; axis < 3; ++axis) {
      own[PELVIS] += along_m2(GUESSED_HIPS_M[axis] * out_of(frame, IDENTITY[axis]));
    }
  }
  for (const Limb& leg : LEGS) {
    const double fold = std::min(1 - dot(figure.along(leg, UPPER), figure.along(leg, LOWER)), 1.0);
    own[leg.middle] += sphere_m2(FOLDED_KNEE_M * fold * figure.has(leg, LOWER));
  }
}

// Where a sure view's ray misses its joint, the fit sides with another, which may be the wrong one.
inline void add_disputes(Covariances& own, const Figure& figure, const Views& views, double sure) {
  for (int joint = 0; joint < JOINT_COUNT; ++joint) {
    double miss_m = FAIR_MISS_M;
    for (const auto& view : views) {
      const Sighting& seen = view[joint];
      if (seen.weight < sure) continue;
      miss_m = std::max(miss_m, norm(across(figure.joints_m[joint] - seen.origin_m, seen.ray)));
    }
    own[joint] += sphere_m2(DISPUTED_SHARE * (miss_m - FAIR_MISS_M));
  }
}

// How a link lies in depth, by the fit and by the network.
struct Leaning {
  Vec3 sight = ZERO;  // of its surest view
  double sine = 0, miss = 0, agreement = 0;

  Leaning(const Views& views, const Figure& figure, int link) {
    double surest = -1;
    for (const evidence::Depth& depth : evidence::depths(views, figure, link)) {
      const double fitted = dot(figure.directions[link], depth.sight);
      miss += (fitted - depth.sine) * depth.sureness;
      agreement += fitted * depth.sine * depth.sureness;
      if (depth.sureness > surest) surest = depth.sureness, sight = depth.sight, sine = fitted;
    }
  }
};

// For a limb whose joints one view `alone` sees.
inline void add_depths(Covariances& own, const Figure& figure, const Views& views, const Limb& limb,
                       const PerJoint<bool>& alone) {
  for (const Bone bone : {UPPER, LOWER, TIP}) {
    const int link = link_of(limb, bone), end = LINKS[link].end;
    if (!alone[end] || !figure.present[link]) continue;
    const Leaning leaning(views, figure, link);
    const double length_m = figure.lengths_m[link];
    // Its length seems to fix a limb best just where it points at the camera, and hides itself.
    own[end] += sphere_m2(END_ON_RAD[link] * std::pow(leaning.sine, 3) * length_m);
    own[end] += along_m2(DEPTH_MISS_SHARE * leaning.miss * length_m * leaning.sight);
  }
  if (limb.is_leg) return;
  // An upper arm or a forearm gives the same picture pointing towards the camera as away. Unlike a
  // knee, an elbow has no axis that tells which.
  own[limb.middle] += sphere_m2(LONE_ELBOW_M * alone[limb.middle]);
  if ((alone[limb.middle] || alone[limb.end]) && figure.has(limb, LOWER)) {
    const Leaning upper(views, figure, link_of(limb, UPPER)),
        lower(views, figure, link_of(limb, LOWER));
    const double unseen_m = (lower.sine - upper.sine) * figure.lengths_m[link_of(limb, LOWER)];
    own[limb.end] += along_m2(UNSEEN_BEND_SHARE * unseen_m * lower.sight);
  }
}

}  // namespace spread
