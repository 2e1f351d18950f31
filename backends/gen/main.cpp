#include "backends/gen/backend.hpp"

int main(int argc, char** argv) {
  return plumbline::backends::run_worker(argc, argv, plumbline::backends::gen::make_backend());
}
