// x9 to x17 carry no argument. The linker may use x16 and x17 on the way to a far function.
#include "src/abi/gate.inc"

.p2align 2

.macro serve_known_page own
    lsr x9, x30, 12
    and x10, x9, 1023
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
