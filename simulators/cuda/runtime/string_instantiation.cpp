// The user's compiler links the runtime into each kernel, and may be as old as GCC 12. The runtime therefore
// must not import a symbol that GCC 12's libstdc++ lacks. This member of std::string, which libstdc++ exports
// since GCC 13, is the only one that it uses, so it is instantiated here.
#include <cstddef>
#include <string>

template void std::string::_M_replace_cold(char*, std::size_t, const char*, std::size_t, std::size_t);
