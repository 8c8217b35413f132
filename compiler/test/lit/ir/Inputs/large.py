"""Prints a function with a switch of 10,000 cases, dense and sparse by turns, that meet in one phi,
and then 2,000 loops."""
CASES, LOOPS = 10000, 2000
print('target triple = "armv6-unknown-linux-gnueabi"')
print('target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"')
print("define i32 @f(i32 %x, ptr %a) {\nentry:\n  switch i32 %x, label %join [")
value = 0
for i in range(CASES):
    value += 1 if i // 500 % 2 else i + 1
    print(f"    i32 {value}, label %case{i}")
print("  ]")
for i in range(CASES):
    print(f"case{i}:\n  br label %join")
print("join:\n  %n = phi i32 [1, %entry]", *(f", [{i + 2}, %case{i}]" for i in range(CASES)))
print("  br label %loop0")
for i in range(LOOPS):
    print(
        f"""loop{i}:
  %i{i} = phi i32 [0, %{f"loop{i - 1}" if i else "join"}], [%next{i}, %loop{i}]
  %to{i} = getelementptr i16, ptr %a, i32 %i{i}
  store i16 1, ptr %to{i}
  %next{i} = add i32 %i{i}, 1
  %done{i} = icmp eq i32 %next{i}, %n
  br i1 %done{i}, label %loop{i + 1}, label %loop{i}"""
    )
print(f"loop{LOOPS}:\n  ret i32 %n\n}}")
