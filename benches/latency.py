#!/usr/bin/env python3
"""Measures how soon the engine answers `uci` and `stop`, and its peak memory (Linux only)."""

import statistics
import subprocess
import sys
import time
from pathlib import Path


class Engine:
    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        )

    def ask(self, lines: str, reply: str) -> None:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(lines + "\n")
        if not any(line.startswith(reply) for line in self.process.stdout):
            raise SystemExit(f"the engine ended without '{reply}'")

    def peak_mebibytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def quit(self) -> None:
        self.process.communicate("quit\n")


def summary(seconds: list[float]) -> str:
    return f"median {1000 * statistics.median(seconds):.2f} ms, worst {1000 * max(seconds):.2f} ms"


def main(program: str) -> None:
    starts = []
    for _ in range(100):
        began = time.perf_counter()
        engine = Engine(program)
        engine.ask("uci", "uciok")
        starts.append(time.perf_counter() - began)
        engine.quit()
    print("start to uciok:", summary(starts))

    for threads in (1, 2):
        engine = Engine(program)
        engine.ask(f"setoption name Threads value {threads}\nisready", "readyok")
        stops = []
        for _ in range(100):
            engine.ask("go infinite", "info")
            time.sleep(0.02)
            began = time.perf_counter()
            engine.ask("stop", "bestmove")
            stops.append(time.perf_counter() - began)
        engine.ask("position fen B:WK7,K10,28:B12,K23,K26,K30\ngo movetime 1000", "bestmove")
        print(f"stop, {threads} threads: {summary(stops)}; peak {engine.peak_mebibytes():.0f} MiB")
        engine.quit()


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "whilter")
