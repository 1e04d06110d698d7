// How ELF spells the linkage of exported names.
#pragma once

// Declares a second name for a function of this file.
#define HPC_ALIAS(name, target) [[gnu::alias(#target), gnu::visibility("default")]] decltype(target) name

// A program's own definition of the name wins, even in a static link.
#define HPC_REPLACEABLE [[gnu::weak]]
