"""What whole processes cost."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ITEMISE = Path(sys.executable).with_name("itemise")


class Cost(NamedTuple):
    cpu: float  # with its workers
    wall: float
    megabytes: float  # of its largest process


def run(folder, *command, stdin=b"", env=None):
    start = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=env, **pipes) as process:
        process.stdin.write(stdin)
        process.stdin.close()
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} failed with status {process.returncode}")
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(used.ru_utime + used.ru_stime, time.perf_counter() - start, megabytes)


def together(*costs):
    cpu, wall, megabytes = zip(*costs, strict=True)
    return Cost(sum(cpu), sum(wall), max(megabytes))


class Server:
    """`itemise mcp`, whose CPU is read from Linux's /proc."""

    def __init__(self, folder):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        self._process = subprocess.Popen([ITEMISE, "mcp"], cwd=folder, **pipes)
        client = {"capabilities": {}, "clientInfo": {"name": "speed", "version": "1"}}
        self._ask("initialize", protocolVersion="2025-06-18", **client)
        self._send(method="notifications/initialized")

    def call(self, tool, arguments):
        before, start = self._cpu(), time.perf_counter()
        answer = self._ask("tools/call", name=tool, arguments=arguments)
        if answer["result"].get("isError"):
            sys.exit(f"{tool} failed: {answer}")
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        megabytes = int(status.partition("VmHWM:")[2].split()[0]) / 2**10
        return Cost(self._cpu() - before, time.perf_counter() - start, megabytes)

    def close(self):
        self._process.communicate()

    def _cpu(self):
        """The clock of the whole process, which is finer than /proc/PID/stat, and its children."""
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        children = (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
        return time.clock_gettime(~self._process.pid << 3 | 2) + children

    def _send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._process.stdin, flush=True)

    def _ask(self, method, **params):
        self._send(id=1, method=method, params=params)
        return next(m for m in map(json.loads, self._process.stdout) if m.get("id") == 1)
