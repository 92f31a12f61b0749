// The frames of the pelvis and the thorax, from joint positions alone.
//
// NaN passes through, so whatever needs an unseen joint is NaN.
#pragma once

#include "motion_restore/body/joints.hpp"

// A body segment's frame in the world.
struct Axes {
  Vec3 forward, left, up;

  static Axes from_up(Vec3 up, Vec3 roughly_left) {
    const Vec3 forward = direction(cross(roughly_left, up));
    return {forward, cross(up, forward), up};
  }

  static Axes from_left(Vec3 left, Vec3 roughly_up) {
    const Vec3 forward = direction(cross(left, roughly_up));
    return {forward, left, cross(forward, left)};
  }

  // A bone's forward, leftward and upward parts.
  Vec3 rising(Vec3 bone) const { return {dot(bone, forward), dot(bone, left), dot(bone, up)}; }

  // A limb's bone's forward, outward and downward parts.
  Vec3 hanging(Vec3 bone, const Limb& limb) const {
    return {dot(bone, forward), limb.leftward * dot(bone, left), -dot(bone, up)};
  }
};

// `back` points from the pelvis, or else the spine, to the neck. `trunk` is that, or with neither
// in view, as behind a table, the line from the neck to the head.
struct Segments {
  const Positions& joints_m;
  const Vec3 back = or_else(bone(PELVIS, NECK), bone(SPINE, NECK));
  const Vec3 trunk = or_else(back, bone(NECK, HEAD));
  const Vec3 hips = bone(RIGHT_HIP, LEFT_HIP), shoulders = bone(RIGHT_SHOULDER, LEFT_SHOULDER);
  const Axes heading = find_heading(), pelvis = find_pelvis(), thorax = find_thorax();

  Vec3 bone(Joint start, Joint end) const { return direction(joints_m[end] - joints_m[start]); }

 private:
  static constexpr double STANDING_DROP_M = 0.5;  // from the pelvis to the lower ankle

  // The upright frame that faces as the hips do, or else the shoulders.
  Axes find_heading() const {
    const Vec3 left = or_else(hips, shoulders);
    // Lying on a side the hips are upright, and the trunk points where the lower one would.
    return Axes::from_up(UP, left - square(left.z) * left.z * or_else(trunk, ZERO));
  }

  // The frame of the hips, whose forward tilt is the trunk's. With only the legs in view, a pelvis
  // that they hold up counts as upright.
  Axes find_pelvis() const {
    const double lowest_m = std::fmin(joints_m[LEFT_ANKLE].z, joints_m[RIGHT_ANKLE].z);
    const bool standing = joints_m[PELVIS].z - lowest_m > STANDING_DROP_M;
    return Axes::from_left(hips,
                           or_else(or_else(back, bone(PELVIS, SPINE)), standing ? UP : UNSEEN));
  }

  // The frame whose sideways tilt is the median of three estimates.
  //
  // A bent spine misleads the trunk's line, a misplaced spine joint the upper back, and a hiked
  // shoulder the shoulders' line. Each is outvoted by the other two.
  Axes find_thorax() const {
    const Axes upper = Axes::from_up(or_else(bone(SPINE, NECK), trunk), shoulders);
    const double by_trunk = std::atan2(dot(trunk, upper.left), dot(trunk, upper.up));
    const double by_shoulders = std::atan2(-dot(shoulders, upper.up), dot(shoulders, upper.left));
    const double lower = std::fmin(by_trunk, by_shoulders),
                 higher = std::fmax(by_trunk, by_shoulders);
    const double tilt = std::min(std::max(lower, 0.0), higher);
    return Axes::from_up(std::sin(tilt) * upper.left + std::cos(tilt) * upper.up, shoulders);
  }
};
