"""Every benchmark in turn, then whole commands: cold, warm, and on ten times the input.

    everything.py DATA --peer libime=COMMAND... [--only PART]...

DATA holds eval/ (score_typing.py, typing/*.tsv, adapt/reviews.txt), treebank/ and corpus/.
"""

import argparse
import lzma
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

HERE = Path(__file__).parent
QIAOPIN = [str(Path(sys.executable).with_name("qiaopin"))]
USUAL_LINES = 2000
PARTS = ("typing", "text", "dictionary", "window", "ibus", "models", "commands")


def scripts(data, peers):
    sets = sorted((data / "eval/typing").glob("*.tsv"))
    text = data / "corpus/forum-cold.txt.xz"
    treebank = ["--treebank", data / "treebank"]
    styles = [f"--style={style}" for style in ("full", "mixed", "initials", "typo")]
    return {
        "typing": [["typing_peers.py", data / "eval", "--costs", "--fuzzy", *styles, *peers]],
        "text": [["text_tool.py", *treebank, "--text", text, data / "corpus/wiki-zh.txt.xz"]],
        "dictionary": [
            ["dictionary.py", "retrain", data / "eval/adapt/reviews.txt", *sets],
            ["dictionary.py", "import", sets[0]],
        ],
        "window": [["window.py", "--first-start"]],
        "ibus": [["ibus.py", sets[0]]],
        "models": [["sequence_models.py", *treebank, "--text", text]],
    }


def seconds(command, stdin, folder, **environment):
    with tempfile.TemporaryDirectory() as home, stdin.open("rb") as stream:
        started = time.perf_counter()
        subprocess.run(
            command,
            cwd=folder,
            stdin=stream,
            capture_output=True,
            check=True,
            env=os.environ | {"QIAOPIN_HOME": home} | environment,
        )
        return time.perf_counter() - started


def time_commands(data, folder):
    with lzma.open(data / "corpus/news-voa.txt.xz", "rt", encoding="utf-8") as stream:
        text = list(islice(stream, 10 * USUAL_LINES))
    rows = (data / "eval/typing/news.tsv").read_text(encoding="utf-8").splitlines()
    keys = [row.split("\t")[0] + "\n" for row in rows]
    jieba = "import sys, jieba\nfor line in sys.stdin: print(*jieba.cut(line.strip()))"
    commands = {
        "--help": (None, [*QIAOPIN, "--help"]),
        "convert --fast": (keys, [*QIAOPIN, "convert", "--fast"]),
        "convert": (keys, [*QIAOPIN, "convert"]),
        "type": ([line.replace("\n", "{Space}\n") for line in keys[:200]], [*QIAOPIN, "type", "-"]),
        "segment": (text, [*QIAOPIN, "segment"]),
        "jieba": (text, [sys.executable, "-c", jieba]),
        "tag": (text, [*QIAOPIN, "tag"]),
        "annotate": (text, [*QIAOPIN, "annotate"]),
        "dict retrain": (text, [*QIAOPIN, "dict", "retrain", "input.txt"]),
        "train lm": (text, [*QIAOPIN, "train", "lm", "--output", "model", "input.txt"]),
    }
    file = folder / "input.txt"
    print("| Command | Lines | First ever, one line | One line | A tenth | All |")
    for name, (lines, command) in commands.items():
        lines = lines or [""]
        file.write_text(lines[0], encoding="utf-8")
        with tempfile.TemporaryDirectory() as empty:
            times = [seconds(command, file, folder, QIAOPIN_CACHE=empty, NUMBA_CACHE_DIR=empty)]
        times.append(min(seconds(command, file, folder) for _ in range(3)))
        for count in (len(lines) // 10, len(lines)):
            file.write_text("".join(lines[:count]), encoding="utf-8")
            times.append(seconds(command, file, folder))
        cells = " | ".join(f"{value:.2f} s" for value in times)
        print(f"| {name} | {len(lines):,} | {cells} |", flush=True)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", action="append", default=[])
    parser.add_argument("--only", action="append", choices=PARTS)
    options = parser.parse_args()
    runs = scripts(options.data.resolve(), [f"--peer={peer}" for peer in options.peer])
    for part in options.only or PARTS:
        print(f"\n## {part}\n", flush=True)
        if part == "commands":
            with tempfile.TemporaryDirectory() as folder:
                time_commands(options.data, Path(folder))
        for script, *arguments in runs.get(part, ()):
            subprocess.run([sys.executable, HERE / script, *arguments], check=True)


if __name__ == "__main__":
    main()
