; RUN: sh %S/Inputs/same-as-llvm.sh %s %t
; RUN: llvm-readelf -S -g -A %t.o | FileCheck %s
; RUN: nj-llc %s -data-sections -o - | llvm-readelf -S - | FileCheck %s --check-prefix=OWN
target triple = "armv6-unknown-linux-gnueabi"

; CHECK: .data PROGBITS {{.*}} 000004 00 WA 0 0 64
; OWN:   .data.set PROGBITS
@set = global i32 1, align 64
; CHECK: .bss NOBITS {{.*}} 100000 00 WA
; OWN:   .bss.zero NOBITS
@zero = global [1048576 x i8] zeroinitializer
; CHECK: .rodata PROGBITS {{.*}} 000004 00 A
@twoStrings = private unnamed_addr constant [4 x i8] c"a\00b\00"
; CHECK: .rodata.str1.1 PROGBITS {{.*}} 000003 01 AMS
@string = private unnamed_addr constant [3 x i8] c"a\22\00", align 1
; CHECK: .rodata.str4.4 PROGBITS {{.*}} 000008 04 AMS
@wide = private unnamed_addr constant [2 x i32] [i32 65, i32 0], align 4
; CHECK: .tdata PROGBITS {{.*}} WAT
@threadSet = thread_local global i32 1
; CHECK: .tbss NOBITS {{.*}} WAT
@threadZero = thread_local global i32 0
; CHECK: .data.kept PROGBITS {{.*}} WAR
@kept = internal global i32 1
@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
; CHECK: .data.shared PROGBITS {{.*}} WAG
$shared = comdat any
@shared = linkonce_odr global ptr getelementptr (i8, ptr @string, i32 2), comdat

; CHECK: .init_array INIT_ARRAY
; CHECK: .init_array.101 INIT_ARRAY
; CHECK: .fini_array FINI_ARRAY
declare void @hook()
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @hook, ptr null }, { i32, ptr, ptr } { i32 101, ptr @hook, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @hook, ptr null }]

; CHECK: .note.GNU-stack PROGBITS
; CHECK: Value: arm1176jzf-s
; CHECK: Description: ARM v6KZ
; CHECK: Description: VFPv2
; CHECK: COMDAT group section {{.*}} [shared] contains 2 sections
