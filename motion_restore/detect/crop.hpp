// The landmark network's input, and places in it.
#pragma once

#include <cstdint>

#include "motion_restore/vectors/grid.hpp"
#include "motion_restore/vectors/vectors.hpp"

constexpr int SIDE_PX = 256;

using CropRgb = Grid<std::uint8_t, SIDE_PX, SIDE_PX, 3>;

// From the crop's top left corner.
struct Pixel {
  double x, y;
};

// The cell that holds a coordinate, or the nearest of `count`.
inline int cell_of(double coordinate, int count) {
  return static_cast<int>(std::fmin(std::fmax(coordinate, 0.0), count - 1));
}

inline Vec3 colour_at(const CropRgb& crop, Pixel at) {
  const int row = cell_of(at.y, SIDE_PX), column = cell_of(at.x, SIDE_PX);
  return {1.0 * crop(row, column, 0), 1.0 * crop(row, column, 1), 1.0 * crop(row, column, 2)};
}
