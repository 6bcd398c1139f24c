"""The IBus engine beside ibus-libpinyin, through one client and one private daemon.

    python tests/benchmarks/ibus.py CLAUSES.tsv [--clauses 300] [--keys 100000] [--fast]

Each line of CLAUSES.tsv starts with a clause's keys. Each clause is typed through the session
alone and then through each engine, so that all meet the same load. Esc ends it: nothing is learned.
The long run commits every clause, and so learns.
"""

import argparse
import os
import sys
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent))

from ibus_client import Client
from private_desktop import QIAOPIN, Desktop, children_of

from qiaopin.ime.backend import load_backend
from qiaopin.ime.session.session import Session
from qiaopin.ime.session.timing import timed_keys
from qiaopin.ime.settings import save_settings

ENGINES = {"qiaopin": "qiaopin.ui.ibus", "libpinyin": "ibus-engine-libpinyin"}  # name: process
BLOCK = 25  # clauses between changes of engine
IDLE_SECONDS = 10


def process_of(desktop, engine):
    return next(p for p, line in children_of(desktop.daemon.pid).items() if ENGINES[engine] in line)


def cpu_seconds(pid):
    process_clock = (~pid << 3) | 2  # as clock_getcpuclockid(3) makes it
    return time.clock_gettime(process_clock)


def megabytes(pid):
    """Resident, and the part of it that is not mapped from files."""
    resident, mapped = map(int, Path(f"/proc/{pid}/statm").read_text().split()[1:3])
    return [pages * os.sysconf("SC_PAGE_SIZE") / 1e6 for pages in (resident, resident - mapped)]


def first_candidate(desktop, engine):
    with closing(Client(desktop.address)) as client:
        field = client.field()
        started = time.perf_counter()
        client.select(engine)
        selected = time.perf_counter() - started
        keys = [field.send_key(ord(letter)) for letter in "nihao"]
        client.wait_until(lambda: client.panel.candidates)
        shown = time.perf_counter() - started
        kept = sum(field.is_handled(key) for key in keys)
        field.type("{Esc}")
    print(
        f"  {engine:10} takes keys after {selected:.2f} s, first candidate at {shown:.2f} s"
        f" ({cpu_seconds(process_of(desktop, engine)):.2f} s of CPU), {kept} of 5 keys kept"
    )


def round_trips(field, keys):
    micros = []
    for letter in keys:
        started = time.perf_counter()
        is_handled = field.is_handled(field.send_key(ord(letter)))
        micros.append((time.perf_counter() - started) * 1e6)
        assert is_handled
    field.type("{Esc}")
    return micros


def compare_keys(desktop, client, clauses):
    session, field = Session(load_backend()), client.field()
    micros = {name: [] for name in ("session", *ENGINES)}
    cpu = dict.fromkeys(micros, 0)
    for start in range(0, len(clauses), BLOCK):
        for name, times in micros.items():
            processes = [os.getpid()]
            if name in ENGINES:
                client.select(name)
                processes += [desktop.daemon.pid, process_of(desktop, name)]
            before = np.array([cpu_seconds(pid) for pid in processes])
            for keys in clauses[start : start + BLOCK]:
                if name in ENGINES:
                    times += round_trips(field, keys)
                else:
                    times += timed_keys(session, keys, "")[1]
            cpu[name] += np.array([cpu_seconds(pid) for pid in processes]) - before
    count = len(micros["session"])
    print(f"A key's round trip, over {count:,} keys (ms at p50, p90, p99)")
    added = np.subtract(micros["qiaopin"], micros["session"])
    for name, times in [*micros.items(), ("IBus adds", added)]:
        print(f"  {name:10}", *(f"{t / 1000:7.2f}" for t in np.percentile(times, [50, 90, 99])))
    print("Mean CPU time for a key (ms in this process, the daemon, the engine)")
    for name, seconds in cpu.items():
        print(f"  {name:10}", *(f"{t * 1000 / count:7.2f}" for t in seconds))


def long_run(desktop, client, clauses, total):
    client.select("qiaopin")
    pid, field, typed, endless = process_of(desktop, "qiaopin"), client.field(), 0, cycle(clauses)
    print("Memory (MB resident, of which private)")
    for fifth in range(6):
        while typed < total * fifth // 5:
            keys = next(endless)
            field.type(keys + ",")
            typed += len(keys) + 1
        print(f"  {typed:10,} keys", *(f"{size:7.1f}" for size in megabytes(pid)))
    time.sleep(1)  # the last lesson is being written
    before = cpu_seconds(pid)
    time.sleep(IDLE_SECONDS)
    print(f"Idle for {IDLE_SECONDS} s: {cpu_seconds(pid) - before:.2f} s of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--clauses", type=int, default=300, help="how many to time")
    parser.add_argument("--keys", type=int, default=100_000, help="how many in the long run")
    parser.add_argument("--fast", action="store_true", help="without the neural scorer")
    options = parser.parse_args()
    clauses = [line.split("\t")[0] for line in options.file.read_text("utf-8").splitlines()]
    with Desktop() as desktop:
        os.environ["QIAOPIN_HOME"] = desktop.environment["QIAOPIN_HOME"] = f"{desktop.home}/words"
        save_settings({"neural_scorer": not options.fast})
        desktop.start_session_bus()
        desktop.run(*QIAOPIN, "ibus", "install")
        desktop.start_daemon("--panel=disable")  # libpinyin needs the configuration service
        print("From being selected")
        for engine in ENGINES:
            first_candidate(desktop, engine)
        # With no panel, whose part in Python would be timed too.
        with closing(Client(desktop.address, with_panel=False)) as client:
            compare_keys(desktop, client, clauses[: options.clauses])
            long_run(desktop, client, clauses, options.keys)


if __name__ == "__main__":
    main()
