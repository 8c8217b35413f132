"""Print 300 runs of the machine `box` as CSV, with known events.

`step` gets 10% slower at revision 120, `spike` is 30% slower at 77 alone, `late` joins at 200 a
thousand times as slow as the rest, and `fails` fails in the last run.
"""
import random

random.seed(1)
print("suite,machine,revision,start,test,metric,value")
for revision in range(1, 301):
    times = {"step": 1.1 if revision >= 120 else 1, "spike": 1.3 if revision == 77 else 1}
    times |= {"wild": random.uniform(0.9, 1.1), "fails": 1, "=1+1": 1}
    if revision >= 200:
        times["late"] = 1000
    lead = f"nts,box,{revision},2020-01-01T{revision // 60:02}:{revision % 60:02}:00"
    for test, time in times.items():
        print(f"{lead},{test},execution_time,{time * random.gauss(1, 0.002):.6f}")
    print(f"{lead},fails,execution_status,{int(revision == 300)}")
