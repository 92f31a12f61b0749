// The spine, which bends in the plane at right angles to the line of the hips.
#pragma once

#include <complex>

#include "motion_restore/body/joints.hpp"

// One frame's back, from the side.
class Back {
 public:
  Back(const Positions& joints_m, const PerJoint<double>& lengths_m)
      : pelvis_m_(joints_m[PELVIS]), lower_m_(lengths_m[SPINE]) {
    const Vec3 trunk_m = joints_m[NECK] - pelvis_m_;
    frame_ = body_frame(joints_m[LEFT_HIP] - joints_m[RIGHT_HIP], trunk_m);
    seen_m_ = into(frame_, joints_m[SPINE] - pelvis_m_);
    const Vec3 neck_m = into(frame_, trunk_m);
    aside_m_ = std::min(std::abs(neck_m.y), std::sin(MAX_ASIDE_RAD) * lengths_m[NECK]);
    height_m_ = neck_m.z;
    upper_m_ = std::sqrt(square(lengths_m[NECK]) - square(aside_m_));
  }

  // How far the neck should be from the pelvis.
  //
  // The spine keeps its seen bend, or else stays straight, as long as the seen distance is within
  // `doubt_m` of that. A trunk that seems 5 mm short would otherwise tilt the chest by 7 degrees.
  double span_m(double doubt_m) const {
    const double bend_rad =
        std::atan2(seen_m_.x, seen_m_.z) + std::atan2(seen_m_.x, height_m_ - seen_m_.z);
    const double wanted_m = bent_m(std::isnan(bend_rad) ? 0 : bend_rad);
    const double near_m = std::min(std::max(wanted_m, height_m_ - doubt_m), height_m_ + doubt_m);
    const double height_m = std::min(std::max(near_m, bent_m(MAX_BEND_RAD)), lower_m_ + upper_m_);
    return std::hypot(height_m, aside_m_);
  }

  // The spine's joint. It bulges backwards, unless it was seen in front.
  Vec3 spine_m() const {
    const double squares_m2 = square(lower_m_) + square(height_m_) - square(upper_m_);
    const double along_m = std::min(squares_m2 / (2 * height_m_ + 1e-12), lower_m_);
    const double bulge_m = std::sqrt(std::max(square(lower_m_) - square(along_m), 0.0));
    return pelvis_m_ + out_of(frame_, {seen_m_.x > 0 ? bulge_m : -bulge_m, 0, along_m});
  }

 private:
  static constexpr double MAX_BEND_RAD = radians(70), MAX_ASIDE_RAD = radians(50);

  double bent_m(double bend_rad) const {
    return std::abs(lower_m_ + std::polar(upper_m_, bend_rad));
  }

  Mat3 frame_;
  Vec3 pelvis_m_, seen_m_;
  double lower_m_, upper_m_, aside_m_, height_m_;
};
