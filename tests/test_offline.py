import subprocess
import sys

# Python's own sockets are heard by the hook; a native library's would show among the open files.
WATCHED_RUN = """
import os, sys
heard = []
sys.addaudithook(lambda event, _: event.startswith("socket.") and heard.append(event))

from qiaopin.ui.cli.main import cli
for line in sys.argv[1:]:
    cli.main(line.split(), standalone_mode=False)

files = [os.path.realpath(f"/proc/self/fd/{number}") for number in os.listdir("/proc/self/fd")]
print(heard + [file for file in files if "socket:" in file])
"""


def test_typing_tagging_and_retraining_open_no_socket(tmp_path):
    (tmp_path / "diary.txt").write_text("林墨轩在上海。\n我见了林墨轩。\n" * 3, encoding="utf-8")
    commands = ["type tapaodehenkuai{Space}", "annotate diary.txt", "dict retrain diary.txt"]
    result = subprocess.run(
        [sys.executable, "-c", WATCHED_RUN, *commands],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert "跑得很快" in result.stdout
    assert "shàng hǎi" in result.stdout
    assert result.stdout.splitlines()[-1] == "[]"
