; A loop's variables stay in one register each, so the loop has no moves.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=coalesce -o - | FileCheck %s --check-prefix=OFF
target triple = "armv6-unknown-linux-gnueabi"

; CHECK-LABEL: mix:
; CHECK:       [[LOOP:\.L[A-Za-z0-9_.]+]]:
; CHECK-NOT:   mov
; CHECK:       bne [[LOOP]]
; OFF-LABEL:   mix:
; OFF:         [[LOOP:\.L[A-Za-z0-9_.]+]]:
; OFF:         mov {{r[0-9]+|lr}}, {{r[0-9]+|lr}}
; OFF:         bne [[LOOP]]
define i32 @mix(ptr %port, i32 %start) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %start, %entry ], [ %a.next, %loop ]
  %b = phi i32 [ 1, %entry ], [ %b.next, %loop ]
  %read = load volatile i32, ptr %port
  %a.next = add i32 %a, %read
  %b.next = xor i32 %b, %a.next
  %more = icmp ne i32 %read, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %b.next
}
