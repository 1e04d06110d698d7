// What the gates of all CPUs share. Each lays down a Symbol of gate.hpp.
.section .note.GNU-stack, "", %progbits

.macro describe name, index, own, doubts, info
    .section .rodata
    .p2align 2
.Lsymbol_\name:
    .long \index
    .long \own - .Lsymbol_\name
    .byte \doubts, \info
    .asciz "\name"
    .text
.endm

// Weak, so that a static link may take the same name from a LAPACK that comes before us.
.macro export name
    .weak \name
    .type \name, %function
\name:
    .cfi_startproc
.endm

.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

.macro passing_gate name, index, doubts, info
    describe \name, \index, .Lsymbol_\name, \doubts, \info
    export \name
    route \name
    end \name
.endm

// The usual caller skips the routing: its page, plus a number for the symbol, is in hpc_served_pages.
.macro serving_gate name, index, doubts, own
    describe \name, \index, \own, \doubts, 0
    .p2align 6
    export \name
    serve_known_page \own, (\index*0x100000000007)
    route \name
    end \name
.endm
