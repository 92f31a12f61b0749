// Vectors, rotations and places in an image. NaN passes through every function.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

constexpr double PI = M_PI;
constexpr double radians(double degrees) { return degrees * PI / 180; }
constexpr double square(double value) { return value * value; }

struct Vec3 {
  double x, y, z;

  double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

constexpr Vec3 ZERO{0, 0, 0}, FORWARD{1, 0, 0}, LEFT{0, 1, 0}, UP{0, 0, 1};
constexpr Vec3 UNSEEN{NAN, NAN, NAN};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(double gain, Vec3 a) { return {gain * a.x, gain * a.y, gain * a.z}; }
constexpr Vec3 operator-(Vec3 a) { return -1.0 * a; }
constexpr Vec3 operator/(Vec3 a, double divisor) { return 1 / divisor * a; }
inline void operator+=(Vec3& a, Vec3 b) { a = a + b; }
inline void operator-=(Vec3& a, Vec3 b) { a = a - b; }

inline bool missing(Vec3 a) { return std::isnan(a.x + a.y + a.z); }
inline Vec3 or_else(Vec3 wanted, Vec3 other) { return missing(wanted) ? other : wanted; }

inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double norm(Vec3 a) { return std::sqrt(dot(a, a)); }

inline Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// A zero vector stays zero.
inline Vec3 unit(Vec3 a) { return a / std::sqrt(dot(a, a) + 1e-60); }

// NaN where a vector is too short to have one.
inline Vec3 direction(Vec3 a) { return norm(a) > 1e-3 ? unit(a) : UNSEEN; }

inline double angle_between(Vec3 a, Vec3 b) { return std::atan2(norm(cross(a, b)), dot(a, b)); }

// The part of `a` at right angles to the unit vector `axis`.
inline Vec3 across(Vec3 a, Vec3 axis) { return a - dot(a, axis) * axis; }

struct Pixel {
  double x, y;
};

constexpr Pixel operator+(Pixel a, Pixel b) { return {a.x + b.x, a.y + b.y}; }
constexpr Pixel operator-(Pixel a, Pixel b) { return {a.x - b.x, a.y - b.y}; }
constexpr Pixel operator*(double gain, Pixel a) { return {gain * a.x, gain * a.y}; }
inline double norm(Pixel a) { return std::sqrt(a.x * a.x + a.y * a.y); }

// Rows. A frame has its axes as columns.
using Mat3 = std::array<Vec3, 3>;

constexpr Mat3 IDENTITY{FORWARD, LEFT, UP};

inline Mat3 operator+(Mat3 a, Mat3 b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Mat3 operator*(double gain, Mat3 a) { return {gain * a[0], gain * a[1], gain * a[2]}; }
inline Mat3 operator-(Mat3 a, Mat3 b) { return a + -1.0 * b; }
inline void operator+=(Mat3& a, Mat3 b) { a = a + b; }
inline Mat3 outer(Vec3 a, Vec3 b) { return {a.x * b, a.y * b, a.z * b}; }

inline Mat3 from_columns(Vec3 a, Vec3 b, Vec3 c) {
  return {Vec3{a.x, b.x, c.x}, Vec3{a.y, b.y, c.y}, Vec3{a.z, b.z, c.z}};
}

// Expresses a vector of the frame in the world, and `into` does the reverse.
inline Vec3 out_of(Mat3 frame, Vec3 a) {
  return {dot(frame[0], a), dot(frame[1], a), dot(frame[2], a)};
}
inline Vec3 into(Mat3 frame, Vec3 a) { return a.x * frame[0] + a.y * frame[1] + a.z * frame[2]; }

inline Mat3 operator*(Mat3 a, Mat3 b) { return {into(b, a[0]), into(b, a[1]), into(b, a[2])}; }

// The rotation about a unit axis, by Rodrigues' formula.
inline Mat3 turn(Vec3 axis, double angle_rad) {
  const Mat3 along = outer(axis, axis);
  const Mat3 around{cross(FORWARD, axis), cross(LEFT, axis), cross(UP, axis)};
  return along + std::cos(angle_rad) * (IDENTITY - along) + std::sin(angle_rad) * around;
}

// The frame whose y is along `left`, and whose z is nearest to `up`.
inline Mat3 body_frame(Vec3 left, Vec3 up) {
  // The tiny terms choose a frame where the vectors are zero or parallel.
  const Vec3 y = unit(left + 1e-12 * LEFT);
  const Vec3 x = unit(cross(y, up + 1e-9 * UP + 1e-13 * FORWARD));
  return from_columns(x, y, cross(x, y));
}
