"""Prints a random module, without its target, of operations on vectors of many lengths and types.
It has no undefined behaviour, and prints a checksum for each function. The arguments are the seed
and the number of functions."""
import random
import sys
from typing import NamedTuple

random.seed(int(sys.argv[1]))
pick = random.choice
INTEGERS = ["i8", "i16", "i32", "i64"]
FLOATS = ["float", "double"]
PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split()
FLOAT_PREDICATES = "oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge".split()
COUNTS = [2, 2, 4, 4, 4, 8, 8, 16, 16, 32, 1, 3, 5, 6, 12]


def width(lane):
    return {"float": 32, "double": 64}.get(lane) or int(lane[1:])


def number(lane):
    if lane in FLOATS:
        return pick(["0.0", "-0.0", "1.0", "-2.5", "1024.0", "0.125", "0x7FF8000000000000"])
    power = 1 << random.randrange(width(lane))
    choices = [0, 1, -1, power, power - 1, -power, 1 << width(lane) - 1, random.getrandbits(64)]
    return str(pick(choices) % (1 << width(lane)))


class Kind(NamedTuple):
    count: int
    lane: str

    def __str__(self):
        return f"<{self.count} x {self.lane}>"

    def of(self, lane):
        return Kind(self.count, lane)

    def constant(self, make):
        lanes = pick([[make()] * self.count, [make() for _ in range(self.count)]])
        return "<" + ", ".join(f"{self.lane} {lane}" for lane in lanes) + ">"

    def splat(self, value):
        return f"splat ({self.lane} {value})"


def shuffle_mask(count, sources):
    """Mostly the patterns that have rules of their own."""
    start, step = random.randrange(sources), pick([1, 2, 4])
    patterns = [
        lambda i: random.randrange(2 * sources),
        lambda i: random.randrange(sources),
        lambda i: start,
        lambda i: start + i,
        lambda i: (start + i) % sources,
        lambda i: sources - 1 - i,
        lambda i: i ^ step,
        lambda i: 2 * i + start % 2,
        lambda i: i // 2 + i % 2 * sources + start % 2 * (sources // 2),
        lambda i: i // 2,
        lambda i: i + pick([0, sources]),
    ]
    pattern = pick(patterns)
    return [pattern(i) % (2 * sources) for i in range(count)]


class Function:
    def __init__(self, name):
        self.names, self.block, self.values = 0, "entry", []
        self.count = pick(COUNTS)
        self.lanes = random.sample(INTEGERS + FLOATS, 3) + ["i1"] + ["i24"] * (pick(range(9)) == 0)
        print(f"define void @{name}() noinline nounwind {{\nentry:")
        for _ in range(14):
            kind = Kind(self.count, pick(self.lanes))
            self.values.append((kind, self.operation(kind)))
            self.observe(*self.values[-1])
        print("  ret void\n}")

    def emit(self, text):
        self.names += 1
        print(f"  %v{self.names} = {text}")
        return f"%v{self.names}"

    def call(self, result, name, *arguments):
        return self.emit(f"call {result} @llvm.{name}({', '.join(arguments)})")

    def load(self, kind):
        if kind.lane in FLOATS:
            whole = kind.of(pick(INTEGERS))
            return self.emit(f"{pick('su')}itofp {whole} {self.load(whole)} to {kind}")
        if kind.lane == "i1":
            return self.compare(kind.count)
        alignment = pick([1, 16])
        address = f"getelementptr (i8, ptr @input, i32 {random.randrange(16) * alignment})"
        return self.emit(f"load {kind}, ptr {address}, align {alignment}")

    def value(self, kind):
        names = [name for other, name in self.values if other == kind]
        return pick(names) if names and random.random() < 0.7 else self.load(kind)

    def operand(self, kind):
        if random.random() < 0.3:
            return kind.constant(lambda: number(kind.lane))
        return self.value(kind)

    def observe(self, kind, name):
        if kind.lane in FLOATS:
            ordered = self.emit(f"fcmp ord {kind} {name}, zeroinitializer")
            name = self.emit(
                f"select {kind.of('i1')} {ordered}, {kind} {name}, {kind} zeroinitializer"
            )
        elif kind.lane == "i1":
            wide = kind.of(pick(INTEGERS))
            kind, name = wide, self.emit(f"{pick('sz')}ext {kind} {name} to {wide}")
        print(f"  store {kind} {name}, ptr @output, align {pick([1, 16])}\n  call void @add()")

    def compare(self, count):
        kind = Kind(count, pick([lane for lane in self.lanes if lane != "i1"]))
        test = (
            f"fcmp {pick(FLOAT_PREDICATES)}" if kind.lane in FLOATS else f"icmp {pick(PREDICATES)}"
        )
        return self.emit(f"{test} {kind} {self.value(kind)}, {self.operand(kind)}")

    def scalar(self, kind):
        index = random.randrange(kind.count)
        return self.emit(f"extractelement {kind} {self.value(kind)}, i32 {index}")

    def broadcast(self, kind, scalar):
        first = self.emit(f"insertelement {kind} poison, {kind.lane} {scalar}, i32 0")
        return self.emit(
            f"shufflevector {kind} {first}, {kind} poison, {kind.of('i32')} zeroinitializer"
        )

    def operation(self, kind):
        own = (
            self.real if kind.lane in FLOATS else self.logic if kind.lane == "i1" else self.integer
        )
        general = [self.shuffle, self.shuffle, self.insert, self.select, self.convert, self.convert]
        return pick([own] * 6 + general + [self.reduce, self.reinterpret, self.merge])(kind)

    def shuffle(self, kind):
        source = Kind(pick([kind.count] * 3 + [pick(COUNTS)]), kind.lane)
        indices = ", ".join(f"i32 {index}" for index in shuffle_mask(kind.count, source.count))
        sources = f"{source} {self.value(source)}, {source} {self.operand(source)}"
        return self.emit(f"shufflevector {sources}, {kind.of('i32')} <{indices}>")

    def insert(self, kind):
        vector = self.operand(kind)
        for index in random.sample(range(kind.count), pick([1, kind.count, (kind.count + 1) // 2])):
            scalar = pick([self.scalar(kind), self.scalar(kind), number(kind.lane)])
            vector = self.emit(f"insertelement {kind} {vector}, {kind.lane} {scalar}, i32 {index}")
        return vector

    def select(self, kind):
        mask = kind.of("i1")
        if kind.lane in FLOATS and random.random() < 0.5:
            a, b = self.value(kind), self.operand(kind)
            test = self.emit(f"fcmp {pick(FLOAT_PREDICATES)} {kind} {a}, {b}")
            a, b = random.sample([a, b], 2)
            return self.emit(f"select {mask} {test}, {kind} {a}, {kind} {b}")
        condition = pick([f"{mask} {self.value(mask)}"] * 3 + [f"i1 {self.scalar(mask)}"])
        return self.emit(
            f"select {condition}, {kind} {self.operand(kind)}, {kind} {self.operand(kind)}"
        )

    def merge(self, kind):
        """Through registers, from one block to another."""
        condition, before, first = self.scalar(kind.of("i1")), self.block, self.operand(kind)
        self.block = f"join{self.names}"
        print(
            f"  br i1 {condition}, label %{self.block}.arm, label %{self.block}\n{self.block}.arm:"
        )
        second = self.select(kind)
        print(f"  br label %{self.block}\n{self.block}:")
        return self.emit(f"phi {kind} [{first}, %{before}], [{second}, %{self.block}.arm]")

    def convert(self, kind):
        source = kind.of(pick([lane for lane in INTEGERS + FLOATS + ["i1"] if lane != kind.lane]))
        value, grows = self.value(source), width(source.lane) < width(kind.lane)
        if source.lane in FLOATS and kind.lane in FLOATS:
            name = "fpext" if grows else "fptrunc"
        elif kind.lane in FLOATS:
            name = pick("su") + "itofp"
        elif source.lane in FLOATS:
            size = self.call(source, "fabs", f"{source} {value}")
            name, value, bits = pick([("fptosi", value, -1), ("fptoui", size, 0)])
            limit = source.splat(f"{2 ** (width(kind.lane) + bits)}.0")
            fits = f"{kind.of('i1')} {self.emit(f'fcmp olt {source} {size}, {limit}')}"
            value = self.emit(f"select {fits}, {source} {value}, {source} zeroinitializer")
        else:
            name = pick(["zext", "sext"]) if grows else "trunc"
        return self.emit(f"{name} {source} {value} to {kind}")

    def reinterpret(self, kind):
        bits = kind.count * width(kind.lane)
        if kind.lane in FLOATS or bits > 256:
            return self.shuffle(kind)
        source = pick(
            [
                Kind(bits // width(lane), lane)
                for lane in INTEGERS + ["i1"]
                if bits % width(lane) == 0 and bits // width(lane) <= 32
            ]
            or [kind]
        )
        value = self.value(source)
        if random.random() < 0.4:
            whole = self.emit(f"bitcast {source} {value} to i{bits}")
            source, value = f"i{bits}", self.emit(f"add i{bits} {whole}, 1")
        return self.emit(f"bitcast {source} {value} to {kind}")

    def reduce(self, kind):
        source = Kind(pick(COUNTS), kind.lane)
        if kind.lane in FLOATS:
            # Small whole numbers, whose sum is the same in any order.
            small = source.of("i8")
            exact = self.emit(f"sitofp {small} {self.value(small)} to {source}")
            start = pick([[], [f"{kind.lane} 1.0"]])
            name = "fadd" if start else pick(["fmin", "fmax"])
            result = f"{pick(['', 'reassoc nnan'])} {kind.lane}"
            total = self.call(result, f"vector.reduce.{name}", *start, f"{source} {exact}")
        else:
            name = pick("add mul and or xor smin smax umin umax".split())
            total = self.call(kind.lane, f"vector.reduce.{name}", f"{source} {self.value(source)}")
        return self.broadcast(kind, total)

    def logic(self, kind):
        return self.emit(
            f"{pick(['and', 'or', 'xor'])} {kind} {self.value(kind)}, {self.operand(kind)}"
        )

    def real(self, kind):
        a, b = f"{kind} {self.value(kind)}", self.operand(kind)
        choice = pick("fadd fsub fmul fdiv fneg fabs sqrt fmuladd copysign floor".split())
        if choice in ("fabs", "sqrt", "floor"):
            return self.call(kind, choice, a)
        if choice == "copysign":
            return self.call(kind, choice, a, f"{kind} {self.load(kind)}")
        if choice == "fmuladd":
            return self.call(kind, choice, a, f"{kind} {kind.splat('2.0')}", f"{kind} {b}")
        return self.emit(f"fneg {a}" if choice == "fneg" else f"{choice} {a}, {b}")

    def promoted(self, kind):
        """As C computes with small integers: in a wider type."""
        wide = kind.of(pick(["i32", "i32", "i16" if kind.lane == "i8" else "i32"]))
        value = self.expression(wide, width(kind.lane), pick("sz"), random.randrange(1, 4))
        if random.random() < 0.2:
            self.observe(wide, value)
        return self.emit(f"trunc {wide} {value} to {kind}")

    def expression(self, wide, bits, sign, depth):
        def inner():
            return self.expression(wide, bits, sign, random.randrange(depth))

        def intrinsic(name, a, b):
            return self.call(wide, name, f"{wide} {a}", f"{wide} {b}")

        def limit():
            top = 1 << pick([bits, bits - 1, bits, bits - 1, 7, 15])
            return pick([0, 1, top - 1, top - 1, -top, top, random.randrange(top)])

        if depth == 0:
            narrow = wide.of(f"i{pick([bits, bits, bits, 8])}")
            extended = f"{pick([sign] * 7 + ['s', 'z'])}ext {narrow} {self.value(narrow)} to {wide}"
            return self.value(wide) if random.random() < 0.1 else self.emit(extended)
        a, b = inner(), pick([inner(), inner(), wide.splat(limit())])
        choice = pick("plain plain shift high half clamp clamp extreme distance".split())
        if choice == "plain":
            return self.emit(f"{pick('add sub mul mul and or xor'.split())} {wide} {a}, {b}")
        if choice == "extreme":
            return intrinsic(pick("smin smax umin umax usub.sat".split()), a, b)
        if choice == "distance":
            return self.call(wide, "abs", f"{wide} {self.emit(f'sub {wide} {a}, {b}')}", "i1 0")
        if choice == "clamp":
            a = pick([a, self.emit(f"{pick(['add', 'sub'])} {wide} {a}, {b}")])
            low, high = pick([(0, (1 << bits) - 1), (-1 << bits - 1, (1 << bits - 1) - 1)])
            steps = [("smax", low), (pick(["smin", "umin"]), high)]
            for name, bound in random.sample(steps, pick([1, 2, 2])):
                a = intrinsic(name, a, wide.splat(pick([bound] * 7 + [limit()])))
            return a
        amount = pick([bits, random.randrange(width(wide.lane))])
        if choice == "high":
            a, amount = self.emit(f"mul {wide} {a}, {b}"), pick([bits, bits, amount])
        elif choice == "half":
            for term in random.sample([b, wide.splat(1)], pick([1, 2, 2])):
                a, amount = self.emit(f"add {wide} {a}, {term}"), 1
        name = pick(["lshr", "ashr"] + ["shl"] * (choice == "shift"))
        return self.emit(f"{name} {wide} {a}, {wide.splat(amount)}")

    def integer(self, kind):
        a, b, bits = f"{kind} {self.value(kind)}", self.operand(kind), width(kind.lane)
        choice = random.randrange(12)
        if choice >= 8 and bits in (8, 16):
            return self.promoted(kind)
        choice %= 8
        if choice < 2:
            return self.emit(f"{pick('add sub mul mul and or xor'.split())} {a}, {b}")
        if choice < 4:
            amounts = self.emit(f"and {kind} {self.value(kind)}, {kind.splat(bits - 1)}")
            one = self.broadcast(kind, self.emit(f"extractelement {kind} {amounts}, i32 0"))
            fixed = kind.constant(lambda: pick([bits - 1, random.randrange(bits)]))
            return self.emit(
                f"{pick(['shl', 'lshr', 'ashr'])} {a}, {pick([amounts, one, fixed, fixed])}"
            )
        if choice == 4:
            divisor = kind.constant(lambda: pick([2, 3, 7, 10, 16, 100, random.randrange(1, 255)]))
            return self.emit(f"{pick(['udiv', 'sdiv', 'urem', 'srem'])} {a}, {divisor}")
        if choice == 5:
            name = pick("smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat".split())
            return self.call(kind, name, a, f"{kind} {b}")
        if choice == 6:
            name = pick(["ctpop", "abs", "ctlz"] + ["bswap"] * (bits % 16 == 0))
            return self.call(kind, name, a, *["i1 0"] * (name in ("abs", "ctlz")))
        amounts = kind.constant(lambda: random.randrange(2 * bits))
        return self.call(kind, pick(["fshl", "fshr"]), a, f"{kind} {b}", f"{kind} {amounts}")


data = [pick([0, 255, 128, 127, random.randrange(256), random.randrange(256)]) for _ in range(512)]
print(f"@input = global [512 x i8] [{', '.join(f'i8 {byte}' for byte in data)}], align 16")
print(
    """@output = global [68 x i32] zeroinitializer, align 16
@sum = global i32 0
@format = constant [7 x i8] c"%d %x\\0A\\00"
declare i32 @printf(ptr, ...)

define void @add() noinline nounwind {
entry:
  %start = load i32, ptr @sum
  br label %loop
loop:
  %index = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [%start, %entry], [%mixed, %loop]
  %address = getelementptr i32, ptr @output, i32 %index
  %word = load i32, ptr %address
  store i32 0, ptr %address
  %rotated = call i32 @llvm.fshl(i32 %sum, i32 %sum, i32 5)
  %scaled = mul i32 %rotated, 33
  %mixed = add i32 %scaled, %word
  %next = add i32 %index, 1
  %more = icmp ult i32 %next, 68
  br i1 %more, label %loop, label %done
done:
  store i32 %mixed, ptr @sum
  ret void
}"""
)
functions = range(int(sys.argv[2]))
for index in functions:
    Function(f"f{index}")
print("define i32 @main() nounwind {")
for index in functions:
    print(f"  store i32 0, ptr @sum\n  call void @f{index}()\n  %sum{index} = load i32, ptr @sum")
    print(f"  call i32 (ptr, ...) @printf(ptr @format, i32 {index}, i32 %sum{index})")
print("  ret i32 0\n}")
