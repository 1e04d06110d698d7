// x9 to x17 carry no argument. The linker may use x16 and x17 on the way to a far function.
#include "src/abi/gates/gate.inc"

.p2align 2

.macro serve_known_page own, number
    movz x9, \number & 0xffff
    movk x9, (\number >> 32) & 0xffff, lsl 32
    movk x9, \number >> 48, lsl 48
    add x9, x9, x30, lsr 12
    and x10, x9, 4095
    adrp x11, hpc_served_pages
    add x11, x11, :lo12:hpc_served_pages
    ldr x10, [x11, x10, lsl 3]
    cmp x9, x10
    b.ne 1f
    b \own
1:
.endm

.macro route name
    adrp x11, .Lsymbol_\name
    add x11, x11, :lo12:.Lsymbol_\name
    b hpc_gate
.endm
