// What the picture shows at a person's joints: their clothes, and whether a leg is there at all.
#pragma once

#include <vector>

#include "motion_restore/detect/keypoints.hpp"

// CIELAB, from sRGB levels under D65.
inline Vec3 as_lab(Vec3 rgb) {
  constexpr Mat3 TO_XYZ_OVER_WHITE{Vec3{0.433953, 0.376219, 0.189828},
                                   Vec3{0.212671, 0.715160, 0.072169},
                                   Vec3{0.017758, 0.109477, 0.872766}};
  auto linear = [](double level) {
    const double share = level / 255;
    return share > 0.04045 ? std::pow((share + 0.055) / 1.055, 2.4) : share / 12.92;
  };
  auto seen = [](double part) {
    return part > 0.008856 ? std::cbrt(part) : 7.787 * part + 4. / 29;
  };
  const Vec3 xyz = out_of(TO_XYZ_OVER_WHITE, {linear(rgb.x), linear(rgb.y), linear(rgb.z)});
  const double x = seen(xyz.x), y = seen(xyz.y), z = seen(xyz.z);
  return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

// The median colour along the middles of some bones, in CIELAB.
inline Vec3 garment(const CropRgb& crop, const PerJoint<Pixel>& joints,
                    std::initializer_list<std::array<Joint, 2>> bones) {
  constexpr int SAMPLES = 12;
  constexpr double LIGHTNESS_WEIGHT = 0.51;  // it changes most with the light
  std::array<std::vector<double>, 3> levels;
  for (const auto& [start, end] : bones) {
    for (int i = 0; i < SAMPLES; ++i) {
      const double along = 0.2 + 0.6 * i / (SAMPLES - 1);
      const Vec3 rgb = colour_at(crop, (1 - along) * joints[start] + along * joints[end]);
      for (int channel = 0; channel < 3; ++channel) levels[channel].push_back(rgb[channel]);
    }
  }
  const size_t middle = levels[0].size() / 2;
  for (auto& each : levels) std::nth_element(each.begin(), each.begin() + middle, each.end());
  const Vec3 lab = as_lab({levels[0][middle], levels[1][middle], levels[2][middle]});
  return {LIGHTNESS_WEIGHT * lab.x, lab.y, lab.z};
}

inline std::array<Vec3, 2> clothing(const CropRgb& crop, const PerOutput<Pixel>& landmarks) {
  const PerJoint<Pixel> joints = as_joints(landmarks, Pixel{});
  return {garment(crop, joints, {{LEFT_HIP, NECK}, {PELVIS, NECK}, {RIGHT_HIP, NECK}}),
          garment(crop, joints, {{LEFT_HIP, LEFT_KNEE}, {RIGHT_HIP, RIGHT_KNEE}})};
}

// The spread of levels about a point: high at a limb's outline, and low on a table.
inline double contrast(const CropRgb& crop, Pixel at) {
  // Averaging in cells removes grain and noise. Together they span one and a half knees.
  constexpr int CELLS = 5, CELL_PX = 4;
  constexpr double FIRST_PX = 1 - CELLS * CELL_PX / 2.0;
  std::array<Vec3, CELLS * CELLS> cells{};
  Vec3 mean = ZERO, variance = ZERO;
  for (int row = 0; row < CELLS * CELL_PX; ++row) {
    for (int column = 0; column < CELLS * CELL_PX; ++column) {
      const Vec3 rgb = colour_at(crop, {at.x + FIRST_PX + column, at.y + FIRST_PX + row});
      cells[row / CELL_PX * CELLS + column / CELL_PX] += rgb / square(CELL_PX);
      mean += rgb / square(CELLS * CELL_PX);
    }
  }
  for (const Vec3& cell : cells) {
    const Vec3 off = cell - mean;
    variance += Vec3{square(off.x), square(off.y), square(off.z)} / cells.size();
  }
  return std::sqrt(std::max({variance.x, variance.y, variance.z}));
}
