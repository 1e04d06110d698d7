// Jumps to the function that this caller gets for the Symbol in x11. See gate.hpp.
#include "src/abi/gates/gate_arm.inc"

    .text
    .p2align 6
    .globl hpc_gate
    .hidden hpc_gate
    .type hpc_gate, %function
hpc_gate:
    .cfi_startproc
    ubfx x9, x30, 12, 12
    adrp x10, hpc_callers
    add x10, x10, :lo12:hpc_callers
    ldr x10, [x10, x9, lsl 3]
    cbz x10, .Lunknown
    ldp x9, x12, [x10]      // Caller::begin and Caller::size
    sub x9, x30, x9
    cmp x9, x12
    b.hs .Lunknown
    ldr x10, [x10, 16]      // Caller::targets
    ldr w9, [x11]           // Symbol::index
    ldr x16, [x10, x9, lsl 3]
    cbz x16, .Lunknown
    br x16

.Lunknown:
    // hpc_route gets the saved registers, the first at the top, and the arguments on the stack.
    stp x29, x30, [sp, -224]!
    .cfi_def_cfa_offset 224
    .cfi_offset x29, -224
    .cfi_offset x30, -216
    mov x29, sp
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    str x\i, [sp, 216 - 8 * \i]
    str q\i, [sp, 32 + 16 * \i]
    .endr
    str x8, [sp, 16]
    mov x0, x11
    mov x1, x30
    add x2, sp, 216
    add x3, sp, 224
    mov x4, 8
    bl hpc_route
    mov x16, x0
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    ldr x\i, [sp, 216 - 8 * \i]
    ldr q\i, [sp, 32 + 16 * \i]
    .endr
    ldr x8, [sp, 16]
    ldp x29, x30, [sp], 224
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    br x16
    end hpc_gate

// Returns what marks a failure in a function of any type: -1, or NaN.
    .globl hpc_failed_call
    .hidden hpc_failed_call
hpc_failed_call:
    mov x0, -1
    fmov d0, x0
    ret
