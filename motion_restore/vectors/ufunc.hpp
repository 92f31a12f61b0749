// Offers a plain C++ function to Python as a generalised NumPy ufunc.
//
// The function takes and returns the values of one frame. NumPy checks the shapes, which follow
// from the C++ types, and runs it over any leading axes:
//
//   double, bool          ()         std::array<T, N>   (N, ...)
//   a struct of N doubles (N)        std::vector<T>     (n, ...), one n for the whole call
//   Grid<T, R, C, K>      (R, C, K) of bytes or floats    Bytes   (n)
//
// A std::tuple gives several results.
#pragma once

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <Python.h>
#include <numpy/ndarraytypes.h>
#include <numpy/ufuncobject.h>

#include <array>
#include <cfenv>
#include <cstring>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "motion_restore/vectors/grid.hpp"

namespace ufunc {

enum class Way { load, store };

// Where one value lies in an array.
struct Place {
  char* data;
  const npy_intp* strides;
  npy_intp n;

  Place item(npy_intp index) const { return {data + index * *strides, strides + 1, n}; }
};

template <Way way>
void copy_bytes(void* value, char* data, size_t size) {
  way == Way::load ? std::memcpy(value, data, size) : std::memcpy(data, value, size);
}

template <class T>
struct Operand {
  static constexpr bool scalar = std::is_arithmetic_v<T>;
  static_assert(std::is_same_v<T, double> || std::is_same_v<T, bool> ||
                (!scalar && std::is_trivially_copyable_v<T> && alignof(T) == alignof(double)));
  static constexpr char type = std::is_same_v<T, bool> ? NPY_BOOL : NPY_DOUBLE;
  static constexpr int rank = !scalar;
  static constexpr size_t count = sizeof(T) / sizeof(double);

  static std::string shape() { return scalar ? "" : "," + std::to_string(count); }

  template <Way way>
  static void copy(T& value, Place place) {
    if constexpr (scalar) return copy_bytes<way>(&value, place.data, sizeof(T));
    for (size_t i = 0; i < count; ++i) {
      char* member = reinterpret_cast<char*>(&value) + i * sizeof(double);
      copy_bytes<way>(member, place.item(i).data, sizeof(double));
    }
  }
};

template <class T, size_t N>
struct Operand<std::array<T, N>> {
  static constexpr char type = Operand<T>::type;
  static constexpr int rank = Operand<T>::rank + 1;

  static std::string shape() { return "," + std::to_string(N) + Operand<T>::shape(); }

  template <Way way>
  static void copy(std::array<T, N>& values, Place place) {
    for (size_t i = 0; i < N; ++i) Operand<T>::template copy<way>(values[i], place.item(i));
  }
};

template <class T>
struct Operand<std::vector<T>> {
  static constexpr char type = Operand<T>::type;
  static constexpr int rank = Operand<T>::rank + 1;

  static std::string shape() { return ",n" + Operand<T>::shape(); }

  template <Way way>
  static void copy(std::vector<T>& values, Place place) {
    values.resize(place.n);
    for (npy_intp i = 0; i < place.n; ++i) Operand<T>::template copy<way>(values[i], place.item(i));
  }
};

template <class T, int R, int C, int K>
struct Operand<Grid<T, R, C, K>> {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, npy_uint8>);
  static constexpr char type = std::is_same_v<T, float> ? NPY_FLOAT : NPY_UINT8;
  static constexpr int rank = 3;

  static std::string shape() {
    return "," + std::to_string(R) + "," + std::to_string(C) + "," + std::to_string(K);
  }

  template <Way way>
  static void copy(Grid<T, R, C, K>& grid, Place place) {
    static_assert(way == Way::load);
    grid = {place.data, {place.strides[0], place.strides[1], place.strides[2]}};
  }
};

template <>
struct Operand<Bytes> {
  static constexpr char type = NPY_UINT8;
  static constexpr int rank = 1;

  static std::string shape() { return ",n"; }

  template <Way way>
  static void copy(Bytes& bytes, Place place) {
    static_assert(way == Way::load);
    bytes = {place.data, place.strides[0], place.n};
  }
};

// The arguments of a call, or its results.
template <class... Ts>
struct Operands {
  using Values = std::tuple<Ts...>;
  static constexpr int count = sizeof...(Ts), rank = (Operand<Ts>::rank + ...);

  static std::string types() { return {Operand<Ts>::type...}; }
  static std::string shapes() {
    return ((",(" + Operand<Ts>::shape().erase(0, 1) + ")") + ...).erase(0, 1);
  }

  // An argument that all frames share has a step of 0, and is loaded once.
  template <Way way>
  static void copy(Values& values, npy_intp frame, char** data, const npy_intp* steps,
                   Place place) {
    auto next = [&](auto& value) {
      using Kind = Operand<std::decay_t<decltype(value)>>;
      place.data = *data++ + frame * *steps;
      if (*steps++ || !frame) Kind::template copy<way>(value, place);
      place.strides += Kind::rank;
    };
    std::apply([&](auto&... each) { (next(each), ...); }, values);
  }
};

template <class... Ts>
struct Operands<std::tuple<Ts...>> : Operands<Ts...> {};

template <auto function, class = decltype(function)>
struct Kernel;

template <auto function, class Result, class... Arguments>
struct Kernel<function, Result (*)(Arguments...)> {
  using In = Operands<std::decay_t<Arguments>...>;
  using Out = Operands<Result>;
  static inline int place_of_n = 0;  // among the sizes that NumPy passes

  static void loop(char** data, const npy_intp* sizes, const npy_intp* steps, void*) {
    const npy_intp *strides = steps + In::count + Out::count, n = sizes[place_of_n];
    typename In::Values arguments{};
    for (npy_intp frame = 0; frame < sizes[0]; ++frame) {
      In::template copy<Way::load>(arguments, frame, data, steps, {nullptr, strides, n});
      typename Out::Values results(std::apply(function, arguments));
      Out::template copy<Way::store>(results, frame, data + In::count, steps + In::count,
                                     {nullptr, strides + In::rank, n});
    }
    std::feclearexcept(FE_ALL_EXCEPT);  // NaN means unseen here, and is no cause for a warning
  }

  static PyObject* create(const char* name) {
    static PyUFuncGenericFunction loops[] = {loop};
    static void* extras[] = {nullptr};
    static std::string types = In::types() + Out::types();
    const std::string signature = In::shapes() + "->" + Out::shapes();
    PyObject* made =
        PyUFunc_FromFuncAndDataAndSignature(loops, extras, types.data(), 1, In::count, Out::count,
                                            PyUFunc_None, name, nullptr, 0, signature.c_str());
    const auto* details = reinterpret_cast<PyUFuncObject*>(made);
    for (int i = 0; made && i < details->core_num_dim_ix; ++i) {
      if (details->core_dim_sizes[i] < 0) place_of_n = i + 1;
    }
    return made;
  }
};

struct Entry {
  const char* name;
  PyObject* (*create)(const char*);
};

template <auto function>
Entry entry(const char* name) {
  return {name, Kernel<function>::create};
}

// Returns the module `native` with these functions, which `native.pyi` describes.
static PyObject* module(std::initializer_list<Entry> entries) {
  static PyModuleDef definition = {
      PyModuleDef_HEAD_INIT, "native", nullptr, -1, {}, {}, {}, {}, {}};
  import_umath();
  PyObject* made = PyModule_Create(&definition);
  for (const Entry& each : entries) {
    if (made && PyModule_AddObject(made, each.name, each.create(each.name)) < 0) Py_CLEAR(made);
  }
  return made;
}

}  // namespace ufunc
