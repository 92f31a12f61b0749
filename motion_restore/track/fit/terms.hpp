// The least-squares problem of one instant.
//
// The unknowns are the free joints' positions, then the build: the links' lengths, and the floor's
// height and slopes.
#pragma once

#include "motion_restore/vectors/linear.hpp"
#include "motion_restore/track/fit/figure.hpp"

enum { FLOOR_HEIGHT = LINK_COUNT, FLOOR_BY_X, FLOOR_BY_Y, BUILD_SIZE };
constexpr int POSE_SIZE = 3 * FREE_COUNT, UNKNOWNS = POSE_SIZE + BUILD_SIZE;

using Build = Vector<BUILD_SIZE>;

// The first of a free joint's three unknowns.
constexpr int unknown_of(int joint) { return 3 * (joint - HEAD); }

// A residual that should be zero, and its gradient.
class Term {
 public:
  explicit Term(double residual) : residual_(residual) {}

  Term& by_joint(int joint, Vec3 gradient) {
    for (const auto [middle, left, right] : GIRDLES) {
      if (joint == middle) return by_joint(left, gradient / 2).by_joint(right, gradient / 2);
    }
    for (int axis = 0; axis < 3; ++axis) {
      slopes_[count_++] = {unknown_of(joint) + axis, gradient[axis]};
    }
    return *this;
  }

  // By the vector from a link's start to its end.
  Term& by_span(int link, Vec3 gradient) {
    return by_joint(LINKS[link].end, gradient).by_joint(LINKS[link].start, -gradient);
  }

  Term& by_direction(const Figure& figure, int link, Vec3 gradient) {
    return by_span(link, gradient / figure.lengths_m[link]);
  }

  Term& by_build(int index, double gradient) {
    slopes_[count_++] = {POSE_SIZE + index, gradient};
    return *this;
  }

 private:
  friend struct System;

  struct Slope {
    int unknown;
    double value;
  };

  double residual_;
  std::array<Slope, 16> slopes_;  // four joints and the floor, at most
  int count_ = 0;
};

// The normal equations.
struct System {
  Matrix<UNKNOWNS> hessian{};
  Matrix<UNKNOWNS, 1> gradient{};

  // `weight` is 1 over the term's standard deviation.
  void add(const Term& term, double weight) {
    for (int i = 0; i < term.count_; ++i) {
      const auto [row, slope] = term.slopes_[i];
      const double weighted = square(weight) * slope;
      gradient[row][0] += weighted * term.residual_;
      for (int k = 0; k < term.count_; ++k) {
        hessian[row][term.slopes_[k].unknown] += weighted * term.slopes_[k].value;
      }
    }
  }

  // With a Cauchy weight, which fades for a residual beyond `limit` deviations.
  void add_tolerant(const Term& term, double deviation, double limit, double say = 1) {
    add(term, say / std::sqrt(square(deviation) + square(term.residual_ / limit)));
  }
};
