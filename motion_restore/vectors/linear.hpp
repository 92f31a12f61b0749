// Small symmetric, positive definite systems.
#pragma once

#include <array>

template <size_t N>
using Vector = std::array<double, N>;

template <size_t Rows, size_t Columns = Rows>
using Matrix = std::array<Vector<Columns>, Rows>;

template <size_t N>
Matrix<N> identity() {
  Matrix<N> matrix{};
  for (size_t i = 0; i < N; ++i) matrix[i][i] = 1;
  return matrix;
}

// Returns X in A X = B, by elimination on the upper triangle. It skips zeros, and a body's has
// many.
template <size_t N, size_t M>
Matrix<N, M> solve(Matrix<N> a, Matrix<N, M> b) {
  for (size_t pivot = 0; pivot < N; ++pivot) {
    const Vector<N> row = a[pivot];
    const Vector<M> right = b[pivot];
    for (size_t i = pivot + 1; i < N; ++i) {
      if (row[i] == 0) continue;
      const double factor = row[i] / row[pivot];
      for (size_t j = i; j < N; ++j) a[i][j] -= factor * row[j];
      for (size_t j = 0; j < M; ++j) b[i][j] -= factor * right[j];
    }
  }
  for (size_t i = N; i-- > 0;) {
    Vector<M> rest = b[i];
    for (size_t k = i + 1; k < N; ++k) {
      if (a[i][k] == 0) continue;
      for (size_t j = 0; j < M; ++j) rest[j] -= a[i][k] * b[k][j];
    }
    for (size_t j = 0; j < M; ++j) b[i][j] = rest[j] / a[i][i];
  }
  return b;
}
