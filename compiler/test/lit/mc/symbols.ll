; RUN: sh %S/Inputs/same-as-llvm.sh %s %t
; RUN: llvm-readelf -s %t.o | FileCheck %s --implicit-check-not=absent
; RUN: llvm-readelf -s %t.llvm.o | FileCheck %s --implicit-check-not=absent
target triple = "armv6-unknown-linux-gnueabi"

; CHECK-DAG: 00000000 8 OBJECT GLOBAL DEFAULT [[#]] plain
@plain = global [2 x i32] [i32 1, i32 2]
; CHECK-DAG: OBJECT LOCAL DEFAULT [[#]] internal
@internal = internal global i32 1
; CHECK-DAG: OBJECT WEAK HIDDEN [[#]] weak
@weak = weak hidden global i32 1
; CHECK-DAG: OBJECT GLOBAL PROTECTED [[#]] odd name
@"\01odd name" = protected global i32 1
; CHECK-DAG: 00000010 4 OBJECT GLOBAL DEFAULT COM common
@common = common global i32 0, align 16
; CHECK-DAG: NOTYPE WEAK DEFAULT UND optional
@optional = extern_weak global i32
; CHECK-DAG: NOTYPE GLOBAL DEFAULT UND elsewhere
@elsewhere = available_externally global i32 1
; CHECK-DAG: TLS GLOBAL DEFAULT [[#]] perThread
@perThread = thread_local global i32 1

; CHECK-DAG: 00000004 4 OBJECT WEAK DEFAULT [[#]] second
@second = weak alias i32, ptr @middle
@middle = internal alias i32, getelementptr (i32, ptr @plain, i32 1)

@absentPrivate = private global i32 1
@absentUnused = external global i32
@uses = global [3 x ptr] [ptr @optional, ptr @elsewhere, ptr @absentPrivate]
