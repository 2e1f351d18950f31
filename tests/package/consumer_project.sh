#!/usr/bin/env bash
# consumer_project.sh SOURCE_DIRECTORY BUILD_DIRECTORY tarball|deb|fetch-content EXAMPLE_DIRECTORY
# Builds a copy of a CMake example against Plumbline, obtained by the given method, and runs the example's tests.
set -euo pipefail
source_directory=$1 build_directory=$2 method=$3 example_directory=$4
work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT
cd "$work_directory"
export PLUMBLINE_CACHE=$work_directory/cache

make_package() { cpack --config "$build_directory/CPackConfig.cmake" -G "$1" -B "$work_directory/packages"; }

# Prints the libraries that the programs of the tree $1 load from outside it.
list_external_libraries() {
  ldd "$1/bin/plumbline" "$1/lib/plumbline/worker-plugin" | grep '=>' | grep -vF "$1"
}

# Every library in the tree $1 must be listed with an existing copyright file.
check_licenses() {
  local library copyright licenses=$1/share/doc/plumbline/licenses
  for library in "$1"/lib/plumbline/{runtime,*-libraries}/*; do
    [[ -e $library ]] || continue
    copyright=$(awk -v name="${library##*/}:" '$1 == name { print $2; exit }' "$licenses"/*.txt)
    [[ -f $licenses/$copyright ]] || { echo "no license for $library" && return 1; }
  done
  ! grep unknown "$licenses"/*.txt
}

# The tree must work on a runner that has no compiler and no library except the C library.
run_installed_suite() {
  local ctest
  ctest=$(command -v ctest)
  if list_external_libraries "$1" | grep -Ev 'lib(c|m|dl)\.so'; then
    echo "the libraries above are missing from the tree"
    exit 1
  fi
  PATH=/nonexistent "$ctest" --test-dir "$1/share/plumbline/tests" -R cpu-simd-f32 --output-on-failure | tee suite.log
  grep -q 'kernel.cpu-simd-f32 .*Passed' suite.log

  # Two nonexistent GPUs are declared, so a test that requires a GPU must fail.
  CUDA_VISIBLE_DEVICES=98,99 PLUMBLINE_REQUIRE=gpu "$ctest" --test-dir "$1/share/plumbline/tests" \
    -R cuda-tiled-f32 --output-on-failure >gpu.log || true
  grep 'a GPU is required' gpu.log
  grep '"id": "1"' "$1/share/plumbline/tests/Testing/gpus.json"
}

case $method in
tarball)
  make_package TGZ
  tar -xf packages/*.tar.gz
  mv plumbline-* "moved é"
  check_licenses "$work_directory/moved é"
  run_installed_suite "$work_directory/moved é"
  cmake_option=-DCMAKE_PREFIX_PATH="$work_directory/moved é"
  ;;
deb)
  make_package DEB
  dpkg-deb --field packages/*.deb Depends | grep libfmt
  dpkg-deb --extract packages/*.deb root
  check_licenses "$work_directory/root/usr"
  if list_external_libraries "$work_directory/root" | grep -E 'libstdc|libgcc'; then
    echo "the package does not use its own C++ runtime"
    exit 1
  fi
  cmake_option=-DCMAKE_PREFIX_PATH=$work_directory/root/usr
  ;;
fetch-content)
  cmake_option=-DPLUMBLINE_GIT=file://$source_directory
  ;;
esac

cp -r "$example_directory" project
# Small sizes suffice, because the full sizes are covered by the example's own test.
echo "n_max = 100" >>project/kernel.toml
sed -i '1s/^/\xef\xbb\xbf/' project/kernel.toml # Some editors write a byte order mark.
sed -i 's/Precision::f64}/Precision::f64, .n_max = 100}/' project/gravity_test.cpp
cmake -S project -B build -G Ninja "$cmake_option"
cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-2}"
ctest --test-dir build --output-on-failure | tee passing.log
[[ $(grep -c ' Passed ' passing.log) == 3 ]]

# All three tests must fail on a faulty kernel.
sed -i 's/j < i;/j + 1 < i;/' project/gravity.cpp
cmake --build build
ctest --test-dir build >failing.log || true
grep '3 tests failed out of 3' failing.log
