"""Prints a random C program of the two things that Csmith hardly makes: switches, and loops over
arrays with affine subscripts. The argument is the seed. The program prints a checksum for each
function."""
import random
import sys

random.seed(int(sys.argv[1]))
pick = random.choice
ELEMENTS = ["uint8_t", "int8_t", "uint16_t", "int16_t", "uint32_t", "uint64_t", "float", "double"]


def switch(name):
    bits = pick([8, 16, 32, 32, 64])
    values = set()
    for _ in range(pick([1, 1, 2, 5])):
        start = pick([0, 2, -5, 40, 2 ** (bits - 1) - 9, random.getrandbits(bits)])
        width = pick([3, 12, 30, 100])
        values |= {
            (start + random.randrange(width)) % 2**bits for _ in range(pick([1, 4, 9, 25]))
        }
    destinations = {}
    count = pick([1, 2, 3, 12])
    for value in sorted(values):
        destinations.setdefault(random.randrange(count), []).append(value)
    exhaustive = random.random() < 0.2
    print(f"NOINLINE void {name}(uint{bits}_t x) {{ switch (x) {{")
    for number, cases in destinations.items():
        labels = " ".join(f"case {value}ULL:" for value in cases)
        print(labels, f"mix({number}); sum += sum >> {number + 1};", pick(["break;", "break;", ""]))
    print("break; default:", "__builtin_unreachable();" if exhaustive else "mix(99);", "} }")
    near = [0] if exhaustive else [-32, -1, 0, 1, 2 ** (bits // 2)]
    probes = sorted({(value + step) % 2**bits for value in values for step in near})
    listed = ",".join(f"{probe}ULL" for probe in probes)
    return f"static uint{bits}_t xs[] = {{{listed}}}; for (int i = 0; i < {len(probes)}; i++) {name}(xs[i]);"


def loop(name):
    types = [pick(ELEMENTS) for _ in range(3)]

    def element():
        index = pick(
            ["i", "i", "i", "2 * i", "3 * i", "-i", "i * k", "(i + 1) * k", "j", "n - i", "0"]
        )
        return f"{pick('abc')}[{index} + {pick(['0', '0', '0', '1', '-2', 'k', '300'])}]"

    def statement():
        return pick(["", "", "", "if (sum & 4) "]) + pick(
            [
                f"sum = sum * 3 + (int){element()};",
                f"{element()} = sum & 63;",
                f"{element()} = (int){element()} & 31;",
                f"sum += (int)*{pick('abc')}++;",
                pick(
                    ["sum ^= i;", "mix(1);", "if (sum % 61 == 0) break;", "if (sum & 2) continue;"]
                ),
            ]
        )

    head = pick(
        [
            "i = 0; i < n; i++",
            "i = k; i < n; i++",
            "i = n; i != 0; i--",
            "i = n; i >= 0; i--",
            "i = 1; i < 38; i += 4",
            "i = 0; i < n; i += k",
            "i = 0; i != n * k; i += k",
        ]
    )
    body = " ".join(statement() for _ in range(pick([1, 2, 3, 6])))
    parameters = ", ".join(f"{kind}* {array}" for kind, array in zip(types, "abc"))
    print(f"NOINLINE void {name}({parameters}, int n, int k) {{ int i, j = 5;")
    print(
        f"for ({head}, j += {pick(['2', '-1', 'k'])}) {{ {body} }}",
        pick(["", "", "mix(i);", "mix(j);"]),
        "}",
    )
    arrays = " ".join(f"static {kind} {array}[2000];" for kind, array in zip(types, "abc"))
    return (
        f"{arrays} for (int i = 0; i < 2000; i++) a[i] = i % 101, b[i] = i % 53, c[i] = i % 7;"
        f"for (int n = 0; n < 30; n += 7) {name}(a + 900, b + 900, c + 900, n, 1 + n % 3);"
        "for (int i = 0; i < 2000; i++) mix((int)a[i] + 3 * (int)b[i] + 5 * (int)c[i]);"
    )


print("#include <stdint.h>\n#include <stdio.h>\n#define NOINLINE __attribute__((noinline))")
print("uint32_t sum; NOINLINE void mix(uint32_t x) { sum = sum * 31 + x; }")
calls = [pick([switch, loop, loop])(f"f{number}") for number in range(60)]
print("int main(void) {")
for number, call in enumerate(calls):
    print(f'{{ sum = 1; {call} printf("f{number} %x\\n", sum); }}')
print("}")
