"""The time and peak memory of `attnscope inspect` as the file grows. Linux only.

python tests/benchmarks/inspect_scaling.py PAIRS [CHECKPOINT]
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from attnscope.model.training.pairs.reader import read_pairs


def measure(checkpoint, *file):
    began = time.perf_counter()
    command = [sys.executable, "-m", "attnscope.visualizer", "inspect", *file, "-c", checkpoint, "--device", "cpu"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    processor = usage.ru_utime + usage.ru_stime
    return f"{time.perf_counter() - began:.1f} s, {processor:.1f} s of processor time, {usage.ru_maxrss / 1024:.0f} MiB"


def main(path, checkpoint="en-de"):
    pairs = random.Random(0).sample(read_pairs(Path(path)).pairs, 10_000)
    print(f"no file: {measure(checkpoint)}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "pairs.tsv"
        for count in (1000, 10_000):
            file.write_text("".join(f"{source}\t{target}\n" for source, target in pairs[:count]), encoding="utf-8")
            print(f"{count:,} pairs: {measure(checkpoint, str(file))}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
