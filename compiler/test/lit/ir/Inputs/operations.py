"""Prints a random module, without its target, that has no undefined behaviour: integers of many
widths, vectors, floats, intrinsics, memory, calls and loops. The argument is the seed. It prints a
checksum for each function."""
import random
import sys

random.seed(int(sys.argv[1]))
pick = random.choice
PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split()
FLOAT_PREDICATES = "oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge".split()


def bits(kind):
    return int(kind.strip(">").split("i")[-1])


def constant(kind):
    if kind in ("float", "double"):
        return pick(["0.0", "-0.0", "1.0", "-2.5", "1024.0", "0.125", "0x7FF8000000000000"])
    if kind[0] == "<":
        return (
            "<"
            + ", ".join(f"i{bits(kind)} {constant(f'i{bits(kind)}')}" for _ in range(int(kind[1])))
            + ">"
        )
    width = bits(kind)
    power = 1 << random.randrange(width)
    return str(
        pick(
            [
                0,
                1,
                -1,
                power,
                power - 1,
                -power,
                255,
                65535,
                255 * power,
                1 << width - 1,
                random.randrange(40),
                random.getrandbits(width),
            ]
        )
        % (1 << width)
    )


def splat(kind, number):
    return f"splat (i{bits(kind)} {number})" if kind[0] == "<" else str(number)


class Function:
    def __init__(self, name, callees):
        self.callees, self.count, self.block = callees, 0, "entry"
        self.integers = ["i32", "i1"] + random.sample(
            ["i8", "i16", "i64", "i64", "i64", "i3", "i24", "i33", "i48", "i65", "i128", "i200"], 2
        )
        self.kinds = self.integers + pick(
            [[], ["float", "double"], ["double"], ["<4 x i8>"], ["<2 x i32>"]]
        )
        parameters = self.kinds + random.choices(self.kinds, k=pick([0, 2, 8]))
        random.shuffle(parameters)
        self.parameters, self.result = parameters, pick(
            [kind for kind in self.kinds if kind != "i1"]
        )
        self.name, self.values = name, [(kind, f"%p{i}") for i, kind in enumerate(parameters)]
        print(
            f"define {self.result} @{name}({', '.join(' '.join(v) for v in self.values)}) #0 {{\nentry:"
        )
        self.body(pick([5, 15, 40]), 0)
        self.observe(len(self.values) // 3)
        print(f"  ret {self.result} {self.value(self.result)}\n}}")

    def fresh(self):
        self.count += 1
        return f"v{self.count}"

    def emit(self, text):
        name = "%" + self.fresh()
        print(f"  {name} = {text}")
        return name

    def value(self, kind):
        names = [name for other, name in self.values if other == kind]
        return pick(pick([names, names[-2:], names[-1:]]))

    def operand(self, kind):
        return constant(kind) if random.random() < 0.4 else self.value(kind)

    def resize(self, kind, name, wanted, extension):
        if kind == wanted:
            return name
        return self.emit(
            f"{'trunc' if bits(kind) > bits(wanted) else extension} {kind} {name} to {wanted}"
        )

    def observe(self, count):
        for kind, name in random.sample(self.values[-2 * count :], count):
            if kind in ("float", "double"):
                ordered = self.emit(f"fcmp ord {kind} {name}, 0.0")
                name = self.emit(f"select i1 {ordered}, {kind} {name}, {kind} 7.0")
            if kind[0] != "i":
                whole = "i32" if kind in ("float", "<4 x i8>") else "i64"
                kind, name = whole, self.emit(f"bitcast {kind} {name} to {whole}")
            for shift in range(0, bits(kind), 32):
                part = self.resize(kind, self.emit(f"lshr {kind} {name}, {shift}"), "i32", "zext")
                old = self.emit(f"mul i32 {self.emit('load i32, ptr @sum')}, 33")
                print(f"  store i32 {self.emit(f'add i32 {old}, {part}')}, ptr @sum")

    def clamp(self, kind, value):
        most = (1 << random.randrange(bits(kind))) - 1
        steps = [("smax", pick([0, ~most, -most])), (pick(["smin", "smin", "umin"]), most)]
        for name, bound in random.sample(steps, 2):
            value = self.emit(
                f"call {kind} @llvm.{name}({kind} {value}, {kind} {splat(kind, bound)})"
            )
        return value

    def arithmetic(self, kind):
        a, b, width = self.value(kind), self.operand(kind), bits(kind)
        choice = random.randrange(14) if width > 1 else 0
        if choice == 12:
            return self.clamp(kind, a)
        if choice == 13:
            amount = splat(kind, random.randrange(width))
            return self.emit(f"call {kind} @llvm.{pick('su')}shl.sat({kind} {a}, {kind} {amount})")
        if choice < 4:
            return self.emit(
                f"{pick('add sub mul and and or xor'.split())} {kind} {pick([f'{a}, {b}', f'{a}, {b}', f'{b}, {a}'])}"
            )
        if choice < 7:
            amount = (
                self.emit(f"and {kind} {self.value(kind)}, {splat(kind, width - 1)}")
                if choice == 4
                else splat(kind, random.randrange(width))
            )
            return self.emit(f"{pick(['shl', 'lshr', 'ashr'])} {kind} {a}, {amount}")
        if choice == 7:

            def odd():
                return self.emit(
                    f"or {kind} {self.emit(f'lshr {kind} {b}, {splat(kind, 1)}')}, {splat(kind, 1)}"
                )

            divisor = odd() if kind[0] == "<" or b[0] == "%" or int(b) in (0, 2**width - 1) else b
            return self.emit(f"{pick(['udiv', 'sdiv', 'urem', 'srem'])} {kind} {a}, {divisor}")
        if choice == 8:
            name = pick("smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat".split())
            return self.emit(f"call {kind} @llvm.{name}({kind} {a}, {kind} {b})")
        if choice == 9:
            name = pick(
                ["ctpop", "bitreverse", "ctlz", "cttz", "abs"] + ["bswap"] * (width % 16 == 0)
            )
            return self.emit(
                f"call {kind} @llvm.{name}({kind} {a}{', i1 0' * (name in ('ctlz', 'cttz', 'abs'))})"
            )
        if choice == 10 or kind[0] == "<":
            amount = self.operand(kind) if width not in (65, 200) else random.randrange(width)
            return self.emit(
                f"call {kind} @llvm.{pick(['fshl', 'fshr'])}({kind} {a}, {kind} {pick([a, b])}, {kind} {amount})"
            )
        pair = f"{{{kind}, i1}}"
        both = self.emit(
            f"call {pair} @llvm.{pick('su')}{pick(['add', 'sub', 'mul'])}.with.overflow({kind} {a}, {kind} {b})"
        )
        self.values.append(("i1", self.emit(f"extractvalue {pair} {both}, 1")))
        return self.emit(f"extractvalue {pair} {both}, 0")

    def real(self, kind):
        a, b, source = self.value(kind), self.operand(kind), pick(self.integers)
        choice = random.randrange(7)
        if choice == 5 and bits(source) <= 64:
            call = f"call {source} @llvm.fpto{pick('su')}i.sat.{source}.f{64 if kind == 'double' else 32}"
            self.values.append((source, self.emit(f"{call}({kind} {a})")))
        if choice == 0 and bits(source) <= 64:
            return self.emit(f"{pick('su')}itofp {source} {self.value(source)} to {kind}")
        if choice == 1 and bits(source) <= 64:
            size = self.emit(f"call {kind} @llvm.fabs({kind} {a})")
            fits = self.emit(f"fcmp olt {kind} {size}, {2 ** (bits(source) - 1)}.0")
            sign, number = pick([("s", a), ("u", size)])
            safe = self.emit(f"select i1 {fits}, {kind} {number}, {kind} 0.0")
            self.values.append((source, self.emit(f"fpto{sign}i {kind} {safe} to {source}")))
        if choice == 2:
            return self.emit(pick([f"fneg {kind} {a}", f"call {kind} @llvm.fabs({kind} {a})"]))
        return self.emit(f"{pick(['fadd', 'fsub', 'fmul', 'fdiv'])} {kind} {a}, {b}")

    def compare(self):
        kind = pick([kind for kind in self.kinds if kind[0] != "<"])
        test = f"icmp {pick(PREDICATES)}" if kind[0] == "i" else f"fcmp {pick(FLOAT_PREDICATES)}"
        return self.emit(f"{test} {kind} {self.value(kind)}, {self.operand(kind)}")

    def memory(self, kind):
        """Floats and odd widths stay out, since NaNs and padding may have any bits."""
        offset = pick([0, 4, 8, 12, 16, 1, 2, 6, 300, 5000])
        index = pick(["0", self.emit(f"and i32 {self.value('i32')}, 3")])
        address = self.emit(
            f"getelementptr i8, ptr {self.emit(f'getelementptr i32, ptr @memory, i32 {index}')}, i32 {offset}"
        )
        alignment = min(4, offset & -offset or 4)
        if random.random() < 0.5:
            print(f"  store {kind} {self.operand(kind)}, ptr {address}, align {alignment}")
            return self.value(kind)
        return self.emit(f"load {kind}, ptr {address}, align {alignment}")

    def call(self):
        callee = pick(self.callees)
        arguments = ", ".join(
            f"{kind} {self.value(kind) if kind in self.kinds else constant(kind)}"
            for kind in callee.parameters
        )
        self.values.append(
            (callee.result, self.emit(f"call {callee.result} @{callee.name}({arguments})"))
        )

    def start(self, label):
        self.block = label
        print(f"{label}:")

    def diamond(self, depth):
        labels, join, visible = [self.fresh(), self.fresh()], self.fresh(), len(self.values)
        kinds, incoming = random.choices(self.kinds, k=pick([1, 2, 4])), []
        print(
            f"  br i1 {pick([self.compare(), self.value('i1')])}, label %{labels[0]}, label %{labels[1]}"
        )
        for label in labels:
            self.start(label)
            self.body(pick([0, 1, 2, 6]), depth + 1)
            incoming.append([f"[{self.operand(kind)}, %{self.block}]" for kind in kinds])
            print(f"  br label %{join}")
            del self.values[visible:]
        self.start(join)
        self.values += [
            (kind, self.emit(f"phi {kind} {a}, {b}")) for kind, a, b in zip(kinds, *incoming)
        ]

    def loop(self, depth):
        header, latch, after = self.fresh(), self.fresh(), self.fresh()
        carried = [
            (kind, self.operand(kind), self.fresh())
            for kind in random.choices(self.kinds, k=pick([1, 3, 6]))
        ]
        before = self.block
        print(f"  br label %{header}")
        self.start(header)
        counter = self.emit(f"phi i32 [0, %{before}], [%{latch}.next, %{latch}]")
        self.values.append(("i32", counter))
        self.values += [
            (kind, self.emit(f"phi {kind} [{first}, %{before}], [%{name}, %{latch}]"))
            for kind, first, name in carried
        ]
        self.body(pick([2, 8]), depth + 1)
        print(f"  br label %{latch}")
        self.start(latch)
        for kind, _, name in carried:
            print(f"  %{name} = bitcast {kind} {self.value(kind)} to {kind}")
        print(f"  %{latch}.next = add i32 {counter}, 1")
        print(
            f"  br i1 {self.emit(f'icmp ult i32 %{latch}.next, 3')}, label %{header}, label %{after}"
        )
        self.start(after)

    def body(self, length, depth):
        for _ in range(length):
            kind, choice = pick(self.kinds), random.randrange(32)
            if choice < 2 and depth < 2:
                pick([self.diamond, self.diamond, self.loop])(depth)
            elif choice == 2:
                self.call() if self.callees else self.observe(1)
            elif choice == 3:
                both = f"{pick(['and', 'or'])} i1 {self.compare()}, {self.compare()}"
                arms = f"{kind} {self.operand(kind)}, {kind} {self.operand(kind)}"
                self.values.append((kind, self.emit(f"select i1 {self.emit(both)}, {arms}")))
            elif choice < 7:
                self.values.append(("i1", self.compare()))
            elif choice < 11:
                self.values.append(
                    (
                        kind,
                        self.emit(
                            f"select i1 {self.value('i1')}, {kind} {self.operand(kind)}, {kind} {self.operand(kind)}"
                        ),
                    )
                )
            elif kind in ("float", "double"):
                self.values.append((kind, self.real(kind)))
            elif choice < 16 and kind[0] == "i":
                source = pick(self.integers)
                self.values.append(
                    (kind, self.resize(source, self.value(source), kind, pick(["zext", "sext"])))
                )
            elif choice < 19 and bits(kind) % 8 == 0:
                self.values.append((kind, self.memory(kind)))
            else:
                self.values.append((kind, self.arithmetic(kind)))


print("attributes #0 = { noinline nounwind }")
print("@sum = global i32 0\n@memory = global [6000 x i8] zeroinitializer, align 8")
print('@format = constant [7 x i8] c"%d %x\\0A\\00"\ndeclare i32 @printf(ptr, ...)')
functions = []
for number in range(40):
    functions.append(Function(f"f{number}", functions[:4]))
print("define i32 @main() #0 {")
for number, function in enumerate(functions):
    print("  store i32 0, ptr @sum")
    for _ in range(6):
        print(
            f"  call {function.result} @f{number}({', '.join(f'{kind} {constant(kind)}' for kind in function.parameters)})"
        )
    print(f"  %sum{number} = load i32, ptr @sum")
    print(f"  call i32 (ptr, ...) @printf(ptr @format, i32 {number}, i32 %sum{number})")
print("  ret i32 0\n}")
