// The body that is fitted: joints, and the links that keep their distance.
//
// The pelvis and the neck are midpoints, and the spine is left to the IK solver. The rest are free.
#pragma once

#include "motion_restore/body/joints.hpp"

constexpr int FREE_COUNT = JOINT_COUNT - HEAD;

// The links of `links.py`: four of the trunk, then three of each limb.
enum { TRUNK, HEAD_LINK, SHOULDERS, HIPS, LINK_COUNT = 4 + 3 * LIMB_COUNT };
enum Bone { UPPER, LOWER, TIP };

template <class T>
using PerLink = std::array<T, LINK_COUNT>;

constexpr int link_of(const Limb& limb, Bone bone) {
  return 4 + 3 * (2 * limb.is_leg + (limb.leftward < 0)) + bone;
}

struct Link {
  int start, end;
};

constexpr PerLink<Link> LINKS = [] {
  PerLink<Link> links{
      {{PELVIS, NECK}, {NECK, HEAD}, {RIGHT_SHOULDER, LEFT_SHOULDER}, {RIGHT_HIP, LEFT_HIP}}};
  for (const Limb& limb : LIMBS) {
    for (const Bone bone : {UPPER, LOWER, TIP}) {
      links[link_of(limb, bone)] = {limb.root + bone, limb.root + bone + 1};
    }
  }
  return links;
}();

// A table from the values for the head, and for an arm's and a leg's four joints.
constexpr PerJoint<double> per_joint(double head, std::array<double, 4> arm,
                                     std::array<double, 4> leg) {
  PerJoint<double> values{0, 0, 0, head};
  for (const Limb& limb : LIMBS) {
    for (int i = 0; i < 4; ++i) values[limb.root + i] = limb.is_leg ? leg[i] : arm[i];
  }
  return values;
}

// A table from the values for the trunk's four links, and for an arm's and a leg's three.
constexpr PerLink<double> per_link(std::array<double, 4> trunk, std::array<double, 3> arm,
                                   std::array<double, 3> leg) {
  PerLink<double> values{trunk[0], trunk[1], trunk[2], trunk[3]};
  for (const Limb& limb : LIMBS) {
    for (const Bone bone : {UPPER, LOWER, TIP}) {
      values[link_of(limb, bone)] = limb.is_leg ? leg[bone] : arm[bone];
    }
  }
  return values;
}

// The body about which terms are linearised. A link is `present` if both its ends are placed.
struct Figure {
  Positions joints_m;
  PerLink<double> lengths_m;
  PerLink<Vec3> directions;
  PerLink<bool> present;

  Figure(const Positions& free_m, const PerJoint<bool>& placed) : joints_m(free_m) {
    joints_m[SPINE] = ZERO;
    for (const auto [middle, left, right] : GIRDLES) {
      joints_m[middle] = (free_m[left] + free_m[right]) / 2;
    }
    for (int link = 0; link < LINK_COUNT; ++link) {
      const auto [start, end] = LINKS[link];
      lengths_m[link] = std::max(norm(joints_m[end] - joints_m[start]), 1e-3);
      directions[link] = (joints_m[end] - joints_m[start]) / lengths_m[link];
      present[link] = placed[start] && placed[end];
    }
  }

  Vec3 along(const Limb& limb, Bone bone) const { return directions[link_of(limb, bone)]; }
  bool has(const Limb& limb, Bone bone) const { return present[link_of(limb, bone)]; }
};
