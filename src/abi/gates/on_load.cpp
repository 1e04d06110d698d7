// The start-up code of every object calls this function, if the process has one, before the object's constructors. It
// is meant for gprof, whose own comes first. It is the one way to learn at no cost that a call may now come from new
// code, perhaps at an old address. The static library leaves this file out.
#include "src/abi/gates/gate.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::visibility("default")]] void __gmon_start__() { hpc::abi::forget_routes(); }
