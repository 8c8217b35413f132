; RUN: njcc -mllvm -verify %s -o %t && %qemu %t | FileCheck %s
target triple = "armv6kz-unknown-linux-gnueabi"

@format = constant [28 x i8] c"%d %u %lld %llu %d / %g %g\0A\00"
declare i32 @printf(ptr, ...)

define void @show(double %x) {
  %single = fptrunc double %x to float
  %signed = call i32 @llvm.fptosi.sat.i32.f32(float %single)
  %unsigned = call i32 @llvm.fptoui.sat.i32.f64(double %x)
  %long = call i64 @llvm.fptosi.sat.i64.f64(double %x)
  %unsignedLong = call i64 @llvm.fptoui.sat.i64.f32(float %single)
  %byte = call i8 @llvm.fptosi.sat.i8.f64(double %x)
  %wide = sext i8 %byte to i32
  %least = call double @llvm.minimum(double 0.0, double %x)
  %most = call double @llvm.maximum(double %x, double 0.0)
  call i32 (ptr, ...) @printf(ptr @format, i32 %signed, i32 %unsigned, i64 %long, i64 %unsignedLong, i32 %wide, double %least, double %most)
  ret void
}

define i32 @main() {
  ; CHECK: 127 127 127 127 127 / 0 127.5
  call void @show(double 127.5)
  ; CHECK-NEXT: -129 0 -129 0 -128 / -129 0
  call void @show(double -129.0)
  ; CHECK-NEXT: 2147483647 2147483648 2147483648 2147483648 127 /
  call void @show(double 2147483648.0)
  ; CHECK-NEXT: 2147483647 4294967295 9223372036854775807 18446744073709551615 127 /
  call void @show(double 1.0e30)
  ; CHECK-NEXT: -2147483648 0 -9223372036854775808 0 -128 / -inf 0
  call void @show(double 0xFFF0000000000000)
  ; CHECK-NEXT: 0 0 0 0 0 / -0 0
  call void @show(double -0.0)
  ; CHECK-NEXT: 0 0 0 0 0 / nan nan
  call void @show(double 0x7FF8000000000000)
  ret i32 0
}
