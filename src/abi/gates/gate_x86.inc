// Only rax, r10 and r11 carry no argument.
#include "src/abi/gates/gate.inc"

.macro serve_known_page own, number
    mov (%rsp), %rax
    shr $12, %rax
    movabs $\number, %r10
    add %r10, %rax
    mov %eax, %r11d
    and $4095, %r11d
    lea hpc_served_pages(%rip), %r10
    cmp (%r10, %r11, 8), %rax
    je \own
.endm

.macro route name
    lea .Lsymbol_\name(%rip), %r11
    jmp hpc_gate
.endm
