#pragma once

namespace plumbline::backends {

/// Installs a handler for fatal signals, which sends an error reply with the cause to `socket` and then
/// exits.
void install_fatal_signal_handler(int socket);

}  // namespace plumbline::backends
