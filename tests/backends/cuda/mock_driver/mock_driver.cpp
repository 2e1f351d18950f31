// A libcuda.so.1 that lists one GPU and implements nothing else.
#include <cstdio>

// NOLINTBEGIN(readability-identifier-naming): the names are those of the driver API.
extern "C" {

int cuInit(unsigned /*flags*/) { return 0; }

int cuDriverGetVersion(int* version) {
  *version = 13000;
  return 0;
}

int cuDeviceGetCount(int* device_count) {
  *device_count = 1;
  return 0;
}

int cuDeviceGetName(char* name, int size, int /*device*/) {
  std::snprintf(name, size, "Mock GPU");
  return 0;
}

int cuDeviceGetAttribute(int* value, int /*attribute*/, int /*device*/) {
  *value = 9;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
