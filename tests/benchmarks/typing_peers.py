"""Typing beside other engines: error, key times, start-up and memory, in one run.

    typing_peers.py DATA --peer libime=COMMAND... [--style STYLE]... [--limit N]
                    [--fast] [--fuzzy] [--costs]

DATA holds score_typing.py and typing/*.tsv. A peer's COMMAND speaks that script's protocol.
Ratios are to the first peer.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

QIAOPIN = f"{shlex.quote(sys.executable)} -m qiaopin.ui convert --keystrokes"
LONG_KEYS = "jintiantianqihenhaowomenyiqiqugongyuansanburanhouhuijiachifan" * 4


def score(data, engines, style, limit):
    """For each engine, each set's figures."""
    rows = {name: {} for name in engines}
    for file in sorted((data / "typing").glob("*.tsv")):
        command = [sys.executable, data / "score_typing.py", file, "--json", "--style", style]
        command += ["--limit", str(limit)]
        command += [f"--engine={name}={line}" for name, line in engines.items()]
        output = subprocess.check_output(command, stderr=subprocess.DEVNULL)
        for name, figures in json.loads(output).items():
            rows[name][file.stem] = figures
    return rows


def print_scores(style, rows):
    means = {
        name: [
            statistics.fmean(figures[column] for figures in sets.values())
            for column in ("char_error", "p50_ms", "p99_ms")
        ]
        for name, sets in rows.items()
    }
    first = next(iter(rows))
    print(f"\n| {style} | {' | '.join(rows[first])} | Mean error, % | p50, ms | p99, ms |")
    for name, sets in rows.items():
        cells = [f"{figures['char_error']:.1f}" for figures in sets.values()]
        cells += [
            f"{a:.2f} ({a / b:.2f} ×)" for a, b in zip(means[name], means[first], strict=True)
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def run(command, lines, **environment):
    """Seconds to the first answer, the answers, and the peak memory in MB."""
    started = time.perf_counter()
    with subprocess.Popen(
        shlex.split(command),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | environment,
    ) as process:
        answers, times = [], []
        for line in lines:
            print(line, file=process.stdin, flush=True)
            answers.append(process.stdout.readline())
            times.append(time.perf_counter() - started)
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.stdin.close()
    return times[0], answers, int(status.split("VmHWM:")[1].split()[0]) / 1024


def print_costs(name, command, data):
    with tempfile.TemporaryDirectory() as empty:
        first_ever, _, _ = run(command, ["n"], QIAOPIN_CACHE=empty, NUMBA_CACHE_DIR=empty)
    start = statistics.median(run(command, ["n"])[0] for _ in range(5))
    rows = [
        line.split("\t")
        for file in (data / "typing").glob("*.tsv")
        for line in file.read_text(encoding="utf-8").splitlines()[:60]
    ]
    _, _, memory = run(command, [f"{row[0]}\t{row[2]}" for row in rows])
    _, answers, _ = run(command, [LONG_KEYS] * 5)
    times = [list(map(int, answer.split("\t")[1].split(","))) for answer in answers]
    # The text repeats every 61 keys, so these are the same keys, early and late.
    early, late = (min(sum(row[at : at + 20]) for row in times) for at in (10, 193))
    print(f"| {name} | {first_ever:.1f} | {start:.2f} | {memory:.0f} | {late / early:.2f} |")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", action="append", default=[])
    parser.add_argument("--style", action="append")
    parser.add_argument("--limit", type=int, default=1000, help="clauses from each set")
    parser.add_argument("--fast", action="store_true", help="leave out the run with the scorer")
    parser.add_argument("--fuzzy", action="store_true", help="also --fast with all fuzzy pairs")
    parser.add_argument("--costs", action="store_true", help="also start-up, memory, long input")
    options = parser.parse_args()
    ours = {"qiaopin --fast": f"{QIAOPIN} --fast"}
    if not options.fast:
        ours["qiaopin"] = QIAOPIN
    engines = dict(peer.split("=", 1) for peer in options.peer) | ours
    if options.fuzzy:
        engines["qiaopin --fast --fuzzy all"] = f"{QIAOPIN} --fast --fuzzy all"
    with tempfile.TemporaryDirectory() as home:
        os.environ["QIAOPIN_HOME"] = home
        for style in options.style or ["full"]:
            print_scores(style, score(options.data, engines, style, options.limit))
        if options.costs:
            print("\n| | First ever start, s | Start, s | Memory, MB | 200th key ÷ 20th |")
            for name, command in ours.items():
                print_costs(name, command, options.data)


if __name__ == "__main__":
    main()
