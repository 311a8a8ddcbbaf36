"""Runs a job on an input file through each interface, and measures it."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from in_process import HASH


@dataclass(frozen=True)
class Sample:
    seconds: float
    mebibytes: float = 0


Job = Callable[[Path], Sample]


def processor_time(process: "subprocess.Popen[Any]") -> float:
    """Waits for its end. The time includes that of its own children."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime


class Board:
    """A client of `whilter serve`."""

    def __init__(self, url: str) -> None:
        self.connection = HTTPConnection(urlsplit(url).netloc)

    def ask(self, name: str, question: object) -> HTTPResponse:
        body = question if isinstance(question, bytes) else json.dumps(question).encode()
        self.connection.request("POST", f"/api/{name}", body)
        return self.connection.getresponse()

    def answer(self, name: str, question: object) -> Any:
        return json.loads(self.ask(name, question).read().splitlines()[-1])["answer"]


@dataclass
class Interfaces:
    program: str
    library: Path
    folder: Path

    def run(self, *command: str | Path, script: str = "") -> Sample:
        given, peak = self.folder / "stdin", self.folder / "peak"
        given.write_text(script)
        # A child of this process would count this one's memory as its own.
        timed = ["time", "--format=%M", "--output", peak, *command]
        with given.open() as stdin, (self.folder / "stdout").open("w") as stdout:
            process = subprocess.Popen(
                list(map(str, timed)),
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
            )
        assert process.stderr
        with process.stderr:
            errors = process.stderr.read().decode()
        seconds = processor_time(process)
        if process.returncode:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors}")
        return Sample(seconds, int(peak.read_text()) / 1024)

    def output(self) -> str:
        """What the last run printed."""
        return (self.folder / "stdout").read_text(encoding="utf-8")

    def objects(self) -> Iterator[Any]:
        return map(json.loads, self.output().splitlines())

    def command(self, words: str, *more: str) -> Job:
        """The input file is the last argument."""
        return lambda path: self.run(self.program, *words.split(), *more, path)

    def protocol(self, limit: str) -> Job:
        def job(path: Path) -> Sample:
            script = f"setoption name OwnBook value false\nsetoption name Hash value {HASH}\n"
            fens = path.read_text().splitlines()
            script += "".join(f"ucinewgame\nposition fen {fen}\ngo {limit}\n" for fen in fens)
            return self.run(self.program, script=script)

        return job

    def searches(self, limit: str, path: Path) -> tuple[int, float]:
        """The nodes of a search of each position, and the seconds by the engine's own clock."""
        self.protocol(limit)(path)
        lasts = re.findall(r" nodes (\d+) nps (\d+) .*\nbestmove", self.output())
        counts = [(int(nodes), int(speed)) for nodes, speed in lasts if speed != "0"]
        return sum(nodes for nodes, _ in counts), sum(nodes / speed for nodes, speed in counts)

    def in_process(self, name: str, *args: object) -> Job:
        """A function of `in_process.py`, which gives its own time."""

        def job(path: Path) -> Sample:
            script = Path(__file__).resolve().with_name("in_process.py")
            peak = self.run(sys.executable, script, name, path, json.dumps(args)).mebibytes
            return Sample(float(self.output()), peak)

        return job

    def board(self, visit: Callable[[Board, Path], object]) -> Job:
        """Only the server's time counts, and not the page's."""

        def job(path: Path) -> Sample:
            command = [self.program, "serve", "--port=0", "--no-open", f"--hash={HASH}"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                assert server.stdout
                try:
                    board = Board(server.stdout.readline().strip())
                    with closing(board.connection):
                        visit(board, path)
                    status = Path(f"/proc/{server.pid}/status").read_text()
                finally:
                    server.kill()
                peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0])
                return Sample(processor_time(server), peak / 1024)

        return job
