"""A seeded search for calls on which a peer is faster."""

import math
import os
import random
from collections import defaultdict
from statistics import geometric_mean

from harness import Report, table

# Real and complex name, the letters of each option, and the sides. A side named twice is the order of a square.
ROUTINES = [
    ("gemm", "gemm", "NT NT", "mn mk kn"),
    ("symm", "hemm", "L UL", "mm mn"),
    ("symm", "symm", "R UL", "mn nn"),
    ("syrk", "herk", "UL NT", "mm mn"),
    ("syr2k", "her2k", "UL NT", "mm mn"),
    *((name, name, "L UL NT NU", "mm mn") for name in ("trsm", "trmm")),
    *((name, name, "R UL NT NU", "mn nn") for name in ("trsm", "trmm")),
    ("gemv", "gemv", "NT", "mn"),
    ("gbmv", "gbmv", "NT", "mn"),
    ("symv", "hemv", "UL", "mm"),
    ("sbmv", "hbmv", "UL", "mn"),
    ("spmv", "hpmv", "UL", "mm"),
    *((name, name, "UL NT NU", "mm") for name in ("trsv", "trmv", "tpsv", "tpmv")),
    *((name, name, "UL NT NU", "mn") for name in ("tbsv", "tbmv")),
    ("ger", "gerc", "", "mn"),
    *(
        (real, complex_, "UL", "mm")
        for real, complex_ in (("syr", "her"), ("syr2", "her2"), ("spr", "hpr"), ("spr2", "hpr2"))
    ),
    *((name, name, "", "m") for name in ("axpy", "scal", "copy", "swap", "amax")),
    *((name, "", "", "m") for name in ("dot", "nrm2", "asum", "rot")),
]
WEIGHTS = [{"gemm": 8, "gemv": 3}.get(routine[0], 1) for routine in ROUTINES]
LONGEST_SIDE = 100_000
# So that a few thousand calls take minutes.
MOST_ELEMENTS, MOST_PRODUCTS = 1_000_000, 100_000_000


def draw(chance: random.Random) -> str:
    real, complex_, options, operands = chance.choices(ROUTINES, WEIGHTS)[0]
    precision = chance.choice("sdcz" if complex_ else "sd")
    name = precision + (real if precision in "sd" else complex_)
    letters = "".join(map(chance.choice, options.split()))
    if "her" in name or (precision in "cz" and chance.random() < 0.5):
        letters = letters.replace("T", "C")
    while True:
        sides = {side: int((LONGEST_SIDE + 1) ** chance.random()) for side in "mnk" if side in operands}
        sizes = [math.prod(sides[side] for side in operand) for operand in operands.split()]
        is_too_wide = real[1] == "b" and sides["n"] >= sides["m"]
        if (
            max(sizes) <= MOST_ELEMENTS
            and (len(sizes) == 1 or math.prod(sides.values()) * max(1, sizes[0] / sizes[1]) <= MOST_PRODUCTS * 10)
            and not is_too_wide
        ):
            break
    settings = [f"shift={chance.choice([0, chance.randrange(8)])}"]
    if chance.random() < 0.25 and len(operands) > 1:
        settings.append(f"pad={chance.randrange(1, 17)}")
    if chance.random() < 0.15 and " " not in operands:
        settings.append(f"inc={chance.choice([2, 3])}")
    return " ".join(filter(None, ["i" * (real == "amax") + name, letters, *map(str, sides.values()), *settings]))


def kind_of(case: str) -> str:
    """The routine, whether it is complex or strided, and the class of each side."""
    name, *words = case.removeprefix("i").split()
    classes = ["1-3" if side < 4 else "4-31" if side < 32 else "32+" for side in map(int, filter(str.isdigit, words))]
    return " ".join([name[1:], "complex" if name[0] in "cz" else "real", *(["strided"] if "inc=" in case else classes)])


def hunt(report: Report) -> None:
    """Draws HUNT_CALLS calls (3000) from HUNT_SEED (1), retimes the worst, and prints the losses by kind."""
    chance = random.Random(int(os.environ.get("HUNT_SEED", "1")))
    cases = list(dict.fromkeys(draw(chance) for _ in range(int(os.environ.get("HUNT_CALLS", "3000")))))
    libraries = [report.ours, *report.peer.values()]
    best = {case: [0.0] * len(libraries) for case in cases}
    ratios = dict.fromkeys(cases, 0.0)
    for seconds in (0.0005, 0.0005, 0.001, 0.001, 0.002):
        if behind := [case for case in cases if ratios[case] < 1]:
            for case, rates in report.compare(libraries, "-r", 1, "-s", seconds, "--together", 100, *behind).items():
                best[case] = list(map(max, best[case], rates))
                ratios[case] = best[case][0] / max(best[case][1:])
    losses = defaultdict(list)
    for case in sorted(cases, key=ratios.__getitem__):
        if ratios[case] < 0.95:
            losses[kind_of(case)].append(case)
    ranked = sorted(losses.items(), key=lambda each: sum(math.log(ratios[case]) for case in each[1]))
    table(
        [
            ["Kind", "Under 0.95", "Worst", "Case"],
            *([kind, len(lost), ratios[lost[0]], f"`{lost[0]}`"] for kind, lost in ranked),
        ]
    )
    under = {limit: sum(ratio < limit for ratio in ratios.values()) / len(cases) for limit in (0.95, 0.85)}
    print(
        f"{len(cases)} calls: mean {geometric_mean(ratios.values()):.2f}, "
        f"{under[0.95]:.1%} under 0.95, {under[0.85]:.1%} under 0.85"
    )
    (report.build / "hunt.txt").write_text(
        "".join(f"{ratios[case]:.2f}\t{case}\n" for case in sorted(cases, key=ratios.__getitem__))
    )
    axis = report.axes("Random calls against the fastest peer, one thread")
    axis.semilogy(sorted(ratios.values()))
    axis.axhline(1, color="black", linewidth=0.8)
    axis.set(xlabel="calls, from the worst", ylabel="speed ratio")
