// Jumps to the function that this caller gets for the Symbol in r11. See gate.hpp.
#include "src/abi/gates/gate_x86.inc"

    .text
    .p2align 6
    .globl hpc_gate
    .hidden hpc_gate
    .type hpc_gate, %function
hpc_gate:
    .cfi_startproc
    mov (%rsp), %rax
    shr $12, %rax
    and $4095, %eax
    lea hpc_callers(%rip), %r10
    mov (%r10, %rax, 8), %r10
    test %r10, %r10
    jz .Lunknown
    mov (%rsp), %rax
    sub (%r10), %rax        // Caller::begin
    cmp 8(%r10), %rax       // Caller::size
    jae .Lunknown
    mov 16(%r10), %r10      // Caller::targets
    mov (%r11), %eax        // Symbol::index
    mov (%r10, %rax, 8), %rax
    test %rax, %rax
    jz .Lunknown
    jmp *%rax

.Lunknown:
    // hpc_route gets the saved registers, the first at the top, and the arguments on the stack.
    .irp register, rdi, rsi, rdx, rcx, r8, r9
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
    sub $136, %rsp
    .cfi_adjust_cfa_offset 136
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\i, 16 * \i(%rsp)
    .endr
    mov %r11, %rdi
    mov 184(%rsp), %rsi
    lea 176(%rsp), %rdx
    lea 192(%rsp), %rcx
    mov $6, %r8d
    call hpc_route
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    movaps 16 * \i(%rsp), %xmm\i
    .endr
    add $136, %rsp
    .cfi_adjust_cfa_offset -136
    .irp register, r9, r8, rcx, rdx, rsi, rdi
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
    jmp *%rax
    end hpc_gate

// Returns what marks a failure in a function of any type: -1, or NaN.
    .globl hpc_failed_call
    .hidden hpc_failed_call
hpc_failed_call:
    mov $-1, %rax
    pcmpeqd %xmm0, %xmm0
    ret
