#include "motion_restore/vectors/ufunc.hpp"
// Python's headers come first.
#include <cstdint>

#include "motion_restore/vectors/vectors.hpp"

// In pixels or metres. Anything beyond is noise that would overflow the filters.
constexpr double LARGEST = 1e6;
constexpr int LAST_SOURCE = 3;  // of `Source`

struct KeypointRow {
  Pixel pixel;
  double confidence;
  Vec3 relative_m;
};

struct PointRow {
  Vec3 position_m;
  double confidence, source;
  Mat3 covariance_m2;
  Vec3 velocity_m_s, landmark_m;
  Mat3 shared_covariance_m2;
  double tilt_spread_rad;
};

template <class T>
static double stored(Bytes data, std::ptrdiff_t offset, bool reversed) {
  if (offset < 0 || offset > data.size - static_cast<int>(sizeof(T))) return NAN;
  char bytes[sizeof(T)];
  for (size_t i = 0; i < sizeof(T); ++i) bytes[reversed ? sizeof(T) - 1 - i : i] = data[offset + i];
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

static double number_at(Bytes data, double offset, double code, bool big_endian) {
  constexpr std::array BY_CODE{stored<int8_t>,  stored<uint8_t>,  stored<int16_t>, stored<uint16_t>,
                               stored<int32_t>, stored<uint32_t>, stored<float>,   stored<double>};
  if (!(code >= 1 && code <= BY_CODE.size())) return NAN;
  return BY_CODE[code - 1](data, offset, big_endian != (NPY_BYTE_ORDER == NPY_BIG_ENDIAN));
}

static double usable(double value, double otherwise = NAN) {
  return std::abs(value) < LARGEST ? value : otherwise;
}

static Vec3 usable(Vec3 a, double otherwise = NAN) {
  return {usable(a.x, otherwise), usable(a.y, otherwise), usable(a.z, otherwise)};
}

static Mat3 usable(Mat3 a, double otherwise = NAN) {
  return {usable(a[0], otherwise), usable(a[1], otherwise), usable(a[2], otherwise)};
}

static std::tuple<Pixel, double, Vec3> keypoint(const KeypointRow& row) {
  const Vec3 relative_m = or_else(usable(row.relative_m), UNSEEN);
  if (missing(usable(Vec3{row.pixel.x, row.pixel.y, row.confidence}))) {
    return {{NAN, NAN}, 0, relative_m};
  }
  return {row.pixel, std::clamp(row.confidence, 0.0, 1.0), relative_m};
}

static std::tuple<Vec3, double, double, Mat3, Vec3, Vec3, Mat3, double> point(const PointRow& row) {
  const bool known = !missing(usable(row.position_m)) && !std::isnan(usable(row.confidence)) &&
                     row.source >= 1 && row.source <= LAST_SOURCE;
  return {known ? row.position_m : UNSEEN,
          known ? std::clamp(row.confidence, 0.0, 1.0) : 0,
          known ? row.source : 0,
          usable(row.covariance_m2),
          usable(row.velocity_m_s),
          usable(row.landmark_m),
          usable(row.shared_covariance_m2, 0),
          usable(row.tilt_spread_rad, 0)};
}

PyMODINIT_FUNC PyInit_native() {
  using ufunc::entry;
  return ufunc::module({
      entry<keypoint>("keypoint"),
      entry<number_at>("number_at"),
      entry<point>("point"),
  });
}
