// How Apple's Mach-O spells the linkage of exported names. See elf.hpp.
#pragma once

// Clang has no alias attribute here, but its assembler does.
#define HPC_ALIAS(name, target)         \
    decltype(target) name; /* NOLINT */ \
    asm(".globl _" #name "\n.set _" #name ", _" #target)

#define HPC_REPLACEABLE [[gnu::weak]]
