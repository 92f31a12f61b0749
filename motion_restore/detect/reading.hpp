// Where BlazePose's outputs put its landmarks, and how sure they may be.
#pragma once

#include <tuple>

#include "motion_restore/detect/appearance.hpp"

constexpr int HEAT_CELLS = 64;
constexpr int HIPS[] = {23, 24}, KNEES[] = {25, 26}, BELOW_KNEES[] = {27, 28, 29, 30, 31, 32};
constexpr int HINGES_AND_ENDS[] = {13, 14, 15, 16, 25, 26, 27, 28};

using HeatLogits = Grid<float, HEAT_CELLS, HEAT_CELLS, COUNT>;

struct Regressed {
  Pixel at;
  double depth, visibility_logit, presence_logit;
};

struct Peak {
  Pixel at;
  double heat;
};

template <class T>
T sigmoid(T logit) {
  return 1 / (1 + std::exp(-logit));
}

// Rises from 0 to 1 between two values.
inline double ramp(double value, double from, double to) {
  return std::clamp((value - from) / (to - from), 0.0, 1.0);
}

// The peak of a landmark's heat map nearby, or if there is none its regressed place.
//
// The regressed landmarks lean towards an average pose, and a plain centroid of a window about
// them keeps some of that lean. Raising the heat to its fourth power leaves only the peak.
inline Peak refined(Pixel regressed, const HeatLogits& logits, int landmark) {
  constexpr double CELL_PX = SIDE_PX / HEAT_CELLS, REACH_CELLS = 5, MIN_HEAT = 0.1;
  constexpr float COLD_LOGIT = -6;  // its weight is under a millionth of the least peak's
  auto window = [](double at_px) {
    const double cell = std::floor(at_px / CELL_PX);
    return std::pair{cell_of(cell - REACH_CELLS, HEAT_CELLS + 1),
                     cell_of(cell + REACH_CELLS + 1, HEAT_CELLS + 1)};
  };
  const auto [top, bottom] = window(regressed.y);
  const auto [left, right] = window(regressed.x);
  double peak = 0;
  Vec3 moments = ZERO;
  for (int row = top; row < bottom; ++row) {
    for (int column = left; column < right; ++column) {
      const float logit = logits(row, column, landmark);
      const double heat = logit > COLD_LOGIT ? sigmoid(logit) : 0;
      peak = std::max(peak, heat);
      moments += square(square(heat)) * Vec3{CELL_PX * column, CELL_PX * row, 1};
    }
  }
  return {peak < MIN_HEAT ? regressed : Pixel{moments.x / moments.z, moments.y / moments.z}, peak};
}

// Lowers the confidence in legs behind furniture, which the network draws and calls visible.
//
// A knee shows if its heat map has a strong peak, or a fair one on something with an outline.
// Furniture hides both, so one that shows is enough.
inline void doubt_hidden_legs(PerOutput<double>& confidence, const PerOutput<Peak>& peaks,
                              const CropRgb& crop) {
  constexpr double STRONG_HEAT = 0.7, FAIR_HEAT[] = {0.2, 0.4}, OUTLINE_LEVELS[] = {3, 8};
  constexpr double GUESSED_HIP = 0.6;  // it is placed from the trunk above it
  auto shows = [&](Peak knee) {
    if (knee.heat >= STRONG_HEAT) return 1.0;
    return ramp(contrast(crop, knee.at), OUTLINE_LEVELS[0], OUTLINE_LEVELS[1]) *
           ramp(knee.heat, FAIR_HEAT[0], FAIR_HEAT[1]);
  };
  const double shown = std::max(shows(peaks[KNEES[0]]), shows(peaks[KNEES[1]]));
  for (int knee : KNEES) confidence[knee] *= shown;
  const double knees = std::max(confidence[KNEES[0]], confidence[KNEES[1]]);
  if (knees >= 0.5) return;
  for (int below : BELOW_KNEES) confidence[below] = std::min(confidence[below], knees);
  for (int hip : HIPS) confidence[hip] = std::min(confidence[hip], GUESSED_HIP);
}

// A limb that cannot be told from the trunk behind it counts as visible, but has less heat.
inline void doubt_cool_limbs(PerOutput<double>& confidence, const PerOutput<Peak>& peaks) {
  constexpr double HEAT[] = {0.4, 0.8}, COOLEST = 0.52;
  for (int each : HINGES_AND_ENDS) {
    const double most = COOLEST + (1 - COOLEST) * ramp(peaks[each].heat, HEAT[0], HEAT[1]);
    confidence[each] = std::min(confidence[each], most);
  }
}

inline std::tuple<PerOutput<Pixel>, PerOutput<double>> landmarks(
    const PerOutput<Regressed>& regressed, const HeatLogits& logits, const CropRgb& crop,
    Mat3 to_picture) {
  PerOutput<Peak> peaks;
  PerOutput<Pixel> pixels;
  PerOutput<double> confidence;
  for (int i = 0; i < COUNT; ++i) {
    peaks[i] = refined(regressed[i].at, logits, i);
    pixels[i] = peaks[i].at;
    const Pixel place = in_picture(pixels[i], to_picture);
    const bool seen = place.x >= 0 && place.x < 1 && place.y >= 0 && place.y < 1;
    confidence[i] =
        seen * sigmoid(std::min(regressed[i].visibility_logit, regressed[i].presence_logit));
  }
  doubt_hidden_legs(confidence, peaks, crop);
  doubt_cool_limbs(confidence, peaks);
  return {pixels, confidence};
}
