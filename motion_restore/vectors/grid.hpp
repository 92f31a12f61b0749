// Large arguments, which are read where they lie.
#pragma once

#include <array>
#include <cstddef>

struct Bytes {
  const char* data;
  std::ptrdiff_t stride, size;

  char operator[](std::ptrdiff_t index) const { return data[index * stride]; }
};

// An image or a tensor.
template <class T, int ROWS, int COLUMNS, int CHANNELS>
struct Grid {
  const char* data;
  std::array<std::ptrdiff_t, 3> strides;

  T operator()(int row, int column, int channel) const {
    return *reinterpret_cast<const T*>(data + row * strides[0] + column * strides[1] +
                                       channel * strides[2]);
  }
};
