#include "cli/parser/command.hpp"

int main(int argc, char** argv) { return static_cast<int>(plumbline::cli::run_command_line(argc, argv)); }
