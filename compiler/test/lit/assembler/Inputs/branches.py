"""Prints x86-64 assembly in which the sizes of branches depend on one another."""

import random

random.seed(1)
LABELS = 60
for section in range(12):
    print(f'.section .text.{section},"ax"')
    for label in range(LABELS):
        print(f".L{section}_{label}:")
        near = min(max(label + random.randint(-12, 12), 0), LABELS - 1)
        print(random.choice(["jmp", "jne", "jl"]), f".L{section}_{near}")
        print(f".skip {random.randint(0, 16)}, 0x90")
        if random.random() < 0.1:
            print(random.choice([".p2align 4", ".p2align 4, 0x90", ".p2align 5,,10"]))
        if random.random() < 0.1:
            print(f".uleb128 .L{section}_{max(near, label)} - .L{section}_{min(near, label)}")
