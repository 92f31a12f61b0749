// Judging how the landmarks have moved.
#pragma once

#include <tuple>

#include "motion_restore/detect/crop.hpp"

// Whether a landmark is sure, and is one that `as_joints` takes.
inline bool is_needed(int landmark, double confidence) {
  const bool ear = landmark == 7 || landmark == 8, arm = landmark >= 11 && landmark <= 20;
  const bool leg = (landmark >= 23 && landmark <= 28) || landmark == 31 || landmark == 32;
  return confidence > 0.5 && (ear || arm || leg);
}

// In pixels of the later crop. The two may be of different regions.
inline double largest_move_px(const PerLandmark<Pixel>& before, Mat3 before_to_picture,
                              const PerLandmark<Pixel>& after, Mat3 to_picture,
                              const PerLandmark<double>& confidence) {
  double largest_px = 0;
  for (int i = 0; i < COUNT; ++i) {
    const Pixel was = in_crop(in_picture(before[i], before_to_picture), to_picture);
    if (is_needed(i, confidence[i])) largest_px = std::max(largest_px, norm(after[i] - was));
  }
  return largest_px;
}

using Column = PerLandmark<std::array<double, 1>>;

// Moves the landmarks that optical flow has followed, and returns the longest move of a needed
// one. That is infinite if one was lost.
inline std::tuple<PerLandmark<Pixel>, double> followed(PerLandmark<Pixel> pixels,
                                                       const PerLandmark<double>& confidence,
                                                       const PerLandmark<Pixel>& shifts,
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
