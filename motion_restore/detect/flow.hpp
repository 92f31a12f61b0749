// Judging how the landmarks have moved.
#pragma once

#include <tuple>

#include "motion_restore/detect/keypoints.hpp"

// Whether a landmark is sure, and has a share in one of our joints.
inline bool is_needed(int landmark, double confidence) {
  static const PerOutput<bool> used = [] {
    PerOutput<bool> flags;
    for (int i = 0; i < COUNT; ++i) {
      PerOutput<double> alone{};
      alone[i] = 1;
      flags[i] = as_joints(alone, 0.0) != PerJoint<double>{};
    }
    return flags;
  }();
  return confidence > 0.5 && used[landmark];
}

// In pixels of the later crop. The two may be of different regions.
inline double largest_move_px(const PerOutput<Pixel>& before, Mat3 before_to_picture,
                              const PerOutput<Pixel>& after, Mat3 to_picture,
                              const PerOutput<double>& confidence) {
  double largest_px = 0;
  for (int i = 0; i < COUNT; ++i) {
    const Pixel was = in_crop(in_picture(before[i], before_to_picture), to_picture);
    if (is_needed(i, confidence[i])) largest_px = std::max(largest_px, norm(after[i] - was));
  }
  return largest_px;
}

using Column = PerOutput<std::array<double, 1>>;

// Moves the landmarks that optical flow has followed, and returns the longest move of a needed
// one. That is infinite if one was lost.
inline std::tuple<PerOutput<Pixel>, double> followed(PerOutput<Pixel> pixels,
                                                     const PerOutput<double>& confidence,
                                                     const PerOutput<Pixel>& shifts,
                                                     const Column& found, const Column& residuals,
                                                     double reach_px) {
  constexpr double MAX_RESIDUAL = 20;  // grey levels
  double largest_px = 0;
  for (int i = 0; i < COUNT; ++i) {
    const double move_px =
        found[i][0] && residuals[i][0] < MAX_RESIDUAL ? norm(shifts[i]) : INFINITY;
    if (move_px < reach_px) pixels[i] = pixels[i] + shifts[i];
    if (is_needed(i, confidence[i])) largest_px = std::max(largest_px, move_px);
  }
  return {pixels, largest_px};
}
