"""The text tool beside jieba, rjieba and pypinyin, in one run.

    python tests/benchmarks/text_tool.py --treebank FOLDER --text FILE... [--only PART]...

FOLDER holds gsd-train.tsv, gsd-dev.tsv and gsd-test.tsv. Times are CPU time, the best of several
runs, except for whole processes, which show wall time too.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import qiaopin
from qiaopin.data.text_files import read_lines
from qiaopin.data.treebanks import read_treebank
from qiaopin.ime.comparison.text_models import f1

SENTENCE = "上海浦东的开发与法制建设同步进行。"
CHARACTERS = 1_000_000


def best_time(job, runs=3):
    times = []
    for _ in range(runs):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def peers():
    import jieba
    import jieba.posseg
    import pypinyin
    import rjieba

    jieba.setLogLevel("ERROR")
    return {
        "segment": {"qiaopin": qiaopin.segment, "rjieba": rjieba.cut, "jieba": jieba.lcut},
        "tag": {"qiaopin": qiaopin.tag, "rjieba": rjieba.tag, "jieba": jieba.posseg.lcut},
        "annotate": {"qiaopin": qiaopin.annotate, "pypinyin": pypinyin.pinyin},
    }


def print_f1(name, gold, answers):
    words, tags = (f1(gold, answers, with_tags=with_tags) for with_tags in (False, True))
    print(f"  {name:<22}{words:7.2f}{tags:7.2f}")


def accuracy(options):
    from opencc import OpenCC

    gold = read_treebank(options.treebank / f"gsd-{options.split}.tsv")
    texts = ["".join(word for word, _ in sentence).replace(" ", "") for sentence in gold]
    traditional = list(map(OpenCC("s2tw").convert, texts))
    print(f"F1 on gsd-{options.split}: words, words and tags (jieba has another word standard)")
    for name, inputs in ("qiaopin", texts), ("qiaopin, traditional", traditional):
        answers = [[(token.text, token.tag) for token in qiaopin.tag(text)] for text in inputs]
        print_f1(name, gold, answers)
    answers = [list(map(tuple, peers()["tag"]["jieba"](text))) for text in texts]
    print_f1("jieba", gold, answers)


def sample_lines(files):
    lines = []
    for file in files:
        room = CHARACTERS // len(files)
        for line in read_lines(file):
            lines.append(line)
            if (room := room - len(line)) < 0:
                break
    return lines


def speed(options):
    every_line = sample_lines(options.text)
    print("Million characters a second: one text, line by line; microseconds for one sentence")
    for job, engines in peers().items():
        for name, run in engines.items():
            is_slow = name in ("jieba", "pypinyin")
            lines, runs = (every_line[::20], 1) if is_slow else (every_line, 3)
            text = "\n".join(lines)
            run(SENTENCE)
            whole = best_time(lambda run=run, text=text: run(text), runs)
            by_line = best_time(lambda run=run, lines=lines: sum(map(len, map(run, lines))), runs)
            one = best_time(lambda run=run: sum(map(len, map(run, [SENTENCE] * 500)))) / 500
            rates = f"{len(text) / whole / 1e6:8.2f}{len(text) / by_line / 1e6:8.2f}"
            print(f"  {job:<10}{name:<10}{rates}{one * 1e6:8.1f}", flush=True)


def process(command):
    """Wall seconds, CPU seconds and peak megabytes."""
    # A child's peak starts at its parent's, so a small process stands in between.
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=-3, stderr=-3, check=True);"
        "use = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(time.perf_counter() - start, use.ru_utime + use.ru_stime, use.ru_maxrss / 1024)"
    )
    output = subprocess.check_output([sys.executable, "-c", launcher, *map(str, command)])
    return tuple(map(float, output.split()))


def report(name, figures):
    print("  {:<32}{:8.2f}{:8.2f}{:8.0f}".format(name, *figures), flush=True)


def start_up(options):
    print("One line, whole process: wall s, CPU s, peak MB")
    file = options.scratch / "line.txt"
    file.write_text(SENTENCE, encoding="utf-8")
    commands = {f"qiaopin {job}": ["qiaopin", job, file] for job in ("segment", "tag", "annotate")}
    commands["jieba"] = [sys.executable, "-m", "jieba", file]
    for name, command in commands.items():
        report(name, min(process(command) for _ in range(3)))


def large_file(options):
    print("A large file through the command line: wall s, CPU s, peak MB")
    sample = "\n".join(sample_lines(options.text)).encode() + b"\n"
    file = options.scratch / "large.txt"
    for megabytes, command, on_one_line in [
        (10, "segment", False),
        (100, "segment", False),
        (100, "segment", True),
        (100, "tag", False),
        (100, "annotate --format jsonl", False),
    ]:
        data = sample * round(megabytes * 1e6 / len(sample))
        file.write_bytes(data.replace(b"\n", b" ") if on_one_line else data)
        name = f"{megabytes} MB {'line ' * on_one_line}{command}"
        report(name, process(["qiaopin", *command.split(), file]))


PARTS = {part.__name__: part for part in (accuracy, speed, start_up, large_file)}


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--treebank", type=Path, required=True)
    parser.add_argument("--text", type=Path, nargs="+", required=True)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--only", action="append", choices=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        os.environ["QIAOPIN_HOME"] = f"{scratch}/home"
        for name in options.only or PARTS:
            PARTS[name](options)


if __name__ == "__main__":
    main()
