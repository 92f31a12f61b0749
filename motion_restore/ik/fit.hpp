// Joint rotations from joint positions.
#pragma once

#include "motion_restore/body/limits.hpp"

namespace fit {

using Table = PerJoint<Articulation>;

constexpr double PLAINLY_BENT_ELBOW_RAD = radians(35), PLAINLY_BENT_KNEE_RAD = radians(45);
constexpr double UNTWISTING = 0.2;

// A shoulder's or a hip's angles, from its limb's unit bones in the frame that carries them.
//
// The twist turns the elbow's or knee's hinge to the plane of the limb. A straight limb has no
// plane, so there it fades to zero, and a small bend counts as hyperextension or valgus.
inline Vec3 root_angles(const Table& table, const Limb& limb, Vec3 upper, Vec3 lower) {
  const Articulation& root = table[limb.root];
  Vec3 angles_rad = aim(root, upper);
  lower = into(rotation(root, angles_rad), lower);
  const Vec3 folding = table[limb.middle].basis[0];
  const double fold = dot(lower, folding), aside = dot(lower, cross(root.hinge_axes[3], folding));
  const double bend_rad = std::atan2(std::sqrt(fold * fold + aside * aside), -lower.z);
  const double plain_rad = limb.is_leg ? PLAINLY_BENT_KNEE_RAD : PLAINLY_BENT_ELBOW_RAD;
  const double straightness = std::max(1 - square(bend_rad / plain_rad), 0.0);
  // A slight backward fold is hyperextension, not half a turn: reflect it forwards.
  const double reflection = 2 * straightness * std::max(-fold, 0.0);
  angles_rad.z = std::atan2(aside, fold + reflection + UNTWISTING * square(straightness));
  return angles_rad;
}

inline PerLimb<Vec3> all_root_angles(const Table& table, const PerLimb<Vec3>& uppers,
                                     const PerLimb<Vec3>& lowers) {
  PerLimb<Vec3> angles_rad;
  for (int i = 0; i < LIMB_COUNT; ++i) {
    angles_rad[i] = root_angles(table, LIMBS[i], uppers[i], lowers[i]);
  }
  return angles_rad;
}

inline Vec3 spine_angles(const Articulation& spine, Vec3 chest, Vec3 shoulders) {
  Vec3 angles_rad = within_limits(spine, aim(spine, chest));
  const Vec3 left = into(rotation(spine, angles_rad), shoulders);
  angles_rad.z = std::atan2(-left.x, left.y + 1e-12);
  return angles_rad;
}

// Each joint's frame into its parent's, within the limits. A bone with a missing end stays at rest.
inline PerJoint<Mat3> rotations(const Table& table, const Positions& joints_m) {
  PerJoint<Mat3> local, world;
  local.fill(IDENTITY);
  auto line = [&](int from, int to) { return or_else(unit(joints_m[to] - joints_m[from]), ZERO); };
  auto carried = [&](int joint, Vec3 aim) { return into(world[parent(joint)], aim); };
  auto bone = [&](int joint, Vec3 aim) {
    return carried(joint, aim) + 1e-12 * table[joint].basis[2];
  };
  auto set = [&](int joint, Vec3 angles_rad) {
    local[joint] = rotation(table[joint], within_limits(table[joint], angles_rad));
    world[joint] = world[parent(joint)] * local[joint];
  };
  auto point = [&](int joint, Vec3 towards) {
    set(joint, aim(table[joint], bone(joint, towards)));
  };

  const Vec3 up_m = or_else(or_else(joints_m[SPINE], joints_m[NECK]) - joints_m[PELVIS], ZERO);
  const Vec3 shoulders = line(RIGHT_SHOULDER, LEFT_SHOULDER);
  world[PELVIS] = local[PELVIS] = body_frame(line(RIGHT_HIP, LEFT_HIP), up_m);
  set(SPINE, spine_angles(table[SPINE], bone(SPINE, line(SPINE, NECK)), carried(SPINE, shoulders)));
  point(NECK, shoulders);
  point(HEAD, line(NECK, HEAD));
  for (const Limb& limb : LIMBS) {
    const Vec3 upper = unit(bone(limb.root, line(limb.root, limb.middle)));
    const Vec3 lower = line(limb.middle, limb.end);
    set(limb.root, root_angles(table, limb, upper, carried(limb.root, lower)));
    point(limb.middle, lower);
    point(limb.end, line(limb.end, limb.tip));
  }
  return local;
}

}  // namespace fit
