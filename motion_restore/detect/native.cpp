#include "motion_restore/vectors/ufunc.hpp"
// Python's headers come first.
#include "motion_restore/detect/reading.hpp"

PyMODINIT_FUNC PyInit_native() {
  using ufunc::entry;
  return ufunc::module({
      entry<clothing>("clothing"),
      entry<landmarks>("landmarks"),
  });
}
