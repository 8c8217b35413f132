"""Prints C functions with random signatures (under -DCALLEE) and a main that calls them. Each side
prints what it receives. The arguments are the seed, and any further types that
the target has."""
import random
import sys

random.seed(int(sys.argv[1]))
pick = random.choice
PROMOTED = ["int", "unsigned", "long long", "double", *sys.argv[2:]]
SCALARS = PROMOTED + ["signed char", "unsigned char", "short", "unsigned short", "float", "_Bool"]
# By type: the paths from a value to its scalars.
paths = {scalar: [""] for scalar in SCALARS}
records = []


def add_vector(name):
    element = pick([kind for kind in SCALARS[:-1] if kind not in sys.argv[2:]])
    count = pick([1, 2, 2, 3, 4, 4, 8])
    print(f"typedef {element} {name} __attribute__((ext_vector_type({count})));")
    paths[name] = [f"[{i}]" for i in range(count)]


def add_record(name):
    members, found = [], []
    for i in range(pick([1, 1, 2, 3, 5])):
        kind = pick(SCALARS + [pick([kind for kind in paths if len(paths[kind]) < 9])])
        count = pick([1, 1, 1, 3, 7, 19]) if kind in SCALARS else 1
        members.append(f"{kind} m{i}[{count}];")
        found += [f".m{i}[{j}]{path}" for j in {0, count - 1} for path in paths[kind]]
    layout = pick(["", "", "", "packed", "aligned(8)", "aligned(16)"])
    print(f"typedef struct __attribute__(({layout})) {{ {' '.join(members)} }} {name};")
    paths[name] = found
    records.append(name)


def filled(kind, name):
    values = [f"{name}{path} = number({random.getrandbits(32)}u);" for path in paths[kind]]
    return f"{kind} {name}; {' '.join(values)}"


def shown(kind, name):
    return " ".join(f"show({name}{path});" for path in paths[kind])


print("#include <stdarg.h>\n#include <stdio.h>")
print("long long number(unsigned);\nvoid show(long long);")
for number in range(30):
    pick([add_vector, add_record, add_record])(f"T{number}")
kinds = list(paths) + SCALARS
callees, calls = [], []
for number in range(40):
    result, fixed = pick(kinds), random.choices(kinds, k=pick([1, 2, 3, 5, 9]))
    # Clang's own two sides disagree about vectors among variable arguments.
    extra = random.choices(PROMOTED * 3 + records, k=pick([0, 0, 1, 4]))
    fixed += ["int"] * bool(extra)
    named = [(kind, f"a{i}") for i, kind in enumerate(fixed + extra)]
    parameters = [" ".join(pair) for pair in named[: len(fixed)]] + ["..."] * bool(extra)
    head = f"{result} f{number}({', '.join(parameters)})"
    body = [f"va_list list; va_start(list, a{len(fixed) - 1});"] * bool(extra)
    body += [f"{kind} {name} = va_arg(list, {kind});" for kind, name in named[len(fixed) :]]
    body += [shown(*pair) for pair in named] + [filled(result, "r"), "return r;"]
    print(f"{head};")
    callees.append(f"{head} {{ {' '.join(body)} }}")
    call = f"{result} r = f{number}({', '.join(name for _, name in named)});"
    steps = [filled(*pair) for pair in named] + [call, shown(result, "r"), f'puts("f{number}");']
    calls.append(f"{{ {' '.join(steps)} }}")

print("#ifdef CALLEE", *callees, "#else", sep="\n")
print("__attribute__((noinline)) long long number(unsigned n) { return (int)n * 100003LL; }")
print('__attribute__((noinline)) void show(long long n) { printf("%llx ", n); }')
print("int main(void) {", *calls, "}\n#endif", sep="\n")
