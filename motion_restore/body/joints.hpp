// The rows of `joints.py` and `landmarks.py`. The test `test_native.py` keeps them alike.
#pragma once

#include "motion_restore/vectors/vectors.hpp"

// clang-format off
enum Joint {
  PELVIS, SPINE, NECK, HEAD,
  LEFT_SHOULDER, LEFT_ELBOW, LEFT_WRIST, LEFT_HAND,
  LEFT_HIP, LEFT_KNEE, LEFT_ANKLE, LEFT_FOOT,
  RIGHT_SHOULDER, RIGHT_ELBOW, RIGHT_WRIST, RIGHT_HAND,
  RIGHT_HIP, RIGHT_KNEE, RIGHT_ANKLE, RIGHT_FOOT,
  JOINT_COUNT,
};
enum Landmark {
  NOSE, LEFT_EYE, RIGHT_EYE, LEFT_EAR, RIGHT_EAR, LEFT_HEEL, RIGHT_HEEL, LEFT_TOE, RIGHT_TOE,
  LANDMARK_COUNT,
};
// clang-format on

template <class T>
using PerJoint = std::array<T, JOINT_COUNT>;

template <class T>
using PerLandmark = std::array<T, LANDMARK_COUNT>;

using Positions = PerJoint<Vec3>;

struct Limb {
  Joint root, middle, end, tip;
  bool is_leg;
  double leftward;  // 1 on the left side, and -1 on the right
};

constexpr Limb ARMS[] = {{LEFT_SHOULDER, LEFT_ELBOW, LEFT_WRIST, LEFT_HAND, false, 1},
                         {RIGHT_SHOULDER, RIGHT_ELBOW, RIGHT_WRIST, RIGHT_HAND, false, -1}};
constexpr Limb LEGS[] = {{LEFT_HIP, LEFT_KNEE, LEFT_ANKLE, LEFT_FOOT, true, 1},
                         {RIGHT_HIP, RIGHT_KNEE, RIGHT_ANKLE, RIGHT_FOOT, true, -1}};
constexpr Limb LIMBS[] = {ARMS[0], ARMS[1], LEGS[0], LEGS[1]};
constexpr int LIMB_COUNT = 4;

template <class T>
using PerLimb = std::array<T, LIMB_COUNT>;

// A joint that lies midway between two others.
struct Girdle {
  Joint middle, left, right;
};

constexpr Girdle GIRDLES[] = {{NECK, LEFT_SHOULDER, RIGHT_SHOULDER}, {PELVIS, LEFT_HIP, RIGHT_HIP}};

// The pelvis is its own.
constexpr int parent(int joint) {
  for (const Girdle& girdle : GIRDLES) {
    if (joint == girdle.left || joint == girdle.right) return girdle.middle;
  }
  return std::max(joint - 1, 0);
}

// The joint's twin on the other side.
constexpr int mirror(int joint) {
  constexpr int side = RIGHT_SHOULDER - LEFT_SHOULDER;
  return joint <= HEAD ? joint : joint < RIGHT_SHOULDER ? joint + side : joint - side;
}
