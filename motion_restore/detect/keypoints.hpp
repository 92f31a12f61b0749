// BlazePose's 39 landmarks as our joints and landmarks.
#pragma once

#include <tuple>

#include "motion_restore/body/joints.hpp"
#include "motion_restore/detect/crop.hpp"

constexpr PerLandmark<int> OUR_LANDMARKS{0, 2, 5, 7, 8, 29, 30, 31, 32};

// The spine is `nothing`.
template <class T>
PerJoint<T> as_joints(const PerOutput<T>& landmarks, T nothing) {
  PerJoint<T> joints;
  for (int side = 0; side < 2; ++side) {
    auto at = [&](int left) { return landmarks[left + side]; };
    const Limb &arm = ARMS[side], &leg = LEGS[side];
    joints[arm.root] = at(11), joints[arm.middle] = at(13), joints[arm.end] = at(15);
    joints[leg.root] = at(23), joints[leg.middle] = at(25), joints[leg.end] = at(27);
    joints[arm.tip] = 0.5 * (at(17) + at(19));  // the knuckles of the little and index fingers
    joints[leg.tip] = 0.25 * at(27) + 0.75 * at(31);  // the ball, most of the way to the toes
  }
  for (const Girdle& each : GIRDLES) {
    joints[each.middle] = 0.5 * (joints[each.left] + joints[each.right]);
  }
  joints[HEAD] = 0.5 * (landmarks[7] + landmarks[8]);  // the ears
  joints[SPINE] = nothing;
  return joints;
}

// The network draws bent limbs too straight. So move each elbow and knee away from the middle of
// its limb, which leaves a straight one. A knee needs less as it nears a right angle: there the
// network already puts it towards the kneecap.
inline PerJoint<Pixel> bends_deepened(PerJoint<Pixel> joints, const Positions& guess_m) {
  constexpr double GAIN = 0.06;
  for (const auto& [root, middle, end, tip, is_leg, leftward] : LIMBS) {
    const double cosine =
        dot(unit(guess_m[middle] - guess_m[root]), unit(guess_m[end] - guess_m[middle]));
    const double gain = is_leg ? GAIN * std::fmax(cosine, 0.0) : GAIN;
    joints[middle] = (1 + gain) * joints[middle] - gain / 2 * (joints[root] + joints[end]);
  }
  return joints;
}

// Turns the network's 3D guess into the camera's axes, from the pelvis. Its own z is the line of
// `sight` to the hips, which is (x/z, y/z), and its x is the crop's, which is turned in the image.
inline PerOutput<Vec3> in_camera_m(PerOutput<Vec3> guess_m, Pixel sight, double turn_rad) {
  const Vec3 ahead = unit({sight.x, sight.y, 1});
  const Vec3 right = unit(across({std::cos(turn_rad), std::sin(turn_rad), 0}, ahead));
  const Mat3 axes = from_columns(right, cross(ahead, right), ahead);
  const Vec3 pelvis_m = as_joints(guess_m, ZERO)[PELVIS];
  for (Vec3& each_m : guess_m) each_m = out_of(axes, each_m - pelvis_m);
  return guess_m;
}

// The joints wherever the network guesses them, and then the fields of `Keypoints`.
inline std::tuple<PerJoint<Pixel>, PerJoint<Pixel>, PerJoint<double>, Positions, PerLandmark<Pixel>,
                  PerLandmark<double>, PerLandmark<Vec3>>
keypoints(PerOutput<Pixel> pixels, const PerOutput<double>& confidence,
          const PerOutput<Vec3>& relative_m, Mat3 to_picture, Pixel size_px) {
  constexpr Pixel NOWHERE{NAN, NAN};
  for (Pixel& each : pixels) {
    const Pixel place = in_picture(each, to_picture);
    each = {place.x * size_px.x - 0.5, place.y * size_px.y - 0.5};
  }
  const PerJoint<Pixel> guessed = as_joints(pixels, Pixel{});
  const PerJoint<double> joint_confidence = as_joints(confidence, 0.0);
  const Positions joints_m = as_joints(relative_m, UNSEEN);
  PerJoint<Pixel> joints = bends_deepened(guessed, joints_m);
  for (int joint = 0; joint < JOINT_COUNT; ++joint) {
    if (!(joint_confidence[joint] > 0)) joints[joint] = NOWHERE;
  }
  PerLandmark<Pixel> ours;
  PerLandmark<double> our_confidence;
  PerLandmark<Vec3> ours_m;
  for (int i = 0; i < LANDMARK_COUNT; ++i) {
    const int theirs = OUR_LANDMARKS[i];
    ours[i] = confidence[theirs] > 0 ? pixels[theirs] : NOWHERE;
    our_confidence[i] = confidence[theirs], ours_m[i] = relative_m[theirs];
  }
  return {guessed, joints, joint_confidence, joints_m, ours, our_confidence, ours_m};
}
