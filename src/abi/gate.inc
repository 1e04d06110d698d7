// What the gates of all CPUs share. Each lays down a Symbol of gate.hpp.
.section .note.GNU-stack, "", %progbits

.macro describe name, index, own, doubt, info
    .section .rodata
    .p2align 2
.Lsymbol_\name:
    .long \index
    .long \own - .Lsymbol_\name
    .byte \doubt, \info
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

.macro routed_gate name, index, own, doubt, info=0
    describe \name, \index, \own, \doubt, \info
    export \name
    route \name
    end \name
.endm

// The usual caller skips the routing: its page is in hpc_served_pages.
.macro plain_gate name, index, own
    describe \name, \index, \own, 0, 0
    .p2align 6
    export \name
    serve_known_page \own
    route \name
    end \name
.endm

.macro complex_result_gate name, index, own
    routed_gate \name, \index, \own, 1
.endm

.macro unsettled_gate name, index, own
    routed_gate \name, \index, \own, 2
.endm

.macro forwarding_gate name, index, info
    routed_gate \name, \index, .Lsymbol_\name, 3, \info
.endm
