// The landmark network's input, and its landmarks there, in pixels from its top left corner.
#pragma once

#include <cstdint>

#include "motion_restore/vectors/grid.hpp"
#include "motion_restore/vectors/vectors.hpp"

constexpr int SIDE_PX = 256, COUNT = 39;

// One for each of the network's own landmarks.
template <class T>
using PerOutput = std::array<T, COUNT>;

using CropRgb = Grid<std::uint8_t, SIDE_PX, SIDE_PX, 3>;

// The place in the picture, from 0 to 1, given a `Crop`'s affine map. `in_crop` does the reverse.
inline Pixel in_picture(Pixel at, Mat3 to_picture) {
  const Vec3 place = out_of(to_picture, {at.x / SIDE_PX, at.y / SIDE_PX, 1});
  return {place.x, place.y};
}
inline Pixel in_crop(Pixel place, Mat3 to_picture) {
  const Vec3 at = cross(to_picture[0] - place.x * UP, to_picture[1] - place.y * UP);
  return SIDE_PX / at.z * Pixel{at.x, at.y};
}

// The cell that holds a coordinate, or the nearest of `count`.
inline int cell_of(double coordinate, int count) {
  return static_cast<int>(std::fmin(std::fmax(coordinate, 0.0), count - 1));
}

inline Vec3 colour_at(const CropRgb& crop, Pixel at) {
  const int row = cell_of(at.y, SIDE_PX), column = cell_of(at.x, SIDE_PX);
  return {1.0 * crop(row, column, 0), 1.0 * crop(row, column, 1), 1.0 * crop(row, column, 2)};
}
