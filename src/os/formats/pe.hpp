// How Windows's PE spells the linkage of exported names. See elf.hpp.
#pragma once

#define HPC_ALIAS(name, target) [[gnu::alias(#target)]] decltype(target) name

// Nothing replaces a name inside a DLL.
#define HPC_REPLACEABLE
