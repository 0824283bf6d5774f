"""Runs the real command in a process of its own, without paying for a new interpreter.

Starting Python and importing the package costs far more than most commands do. So this file is
also a server, which imports the package once and forks for each command. The child takes on the
arguments, folder, environment and pipes that it is sent, runs `itemise.__main__`, and exits.

Forked children share their imports and their hash seed, which could hide a fault.
ITEMISE_FRESH=1 starts a new interpreter for every command instead, as .ci/run does.
"""

import atexit
import gc
import json
import os
import pkgutil
import runpy
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from subprocess import PIPE

import itemise
from itemise.parsers.registry import EXTENSIONS

GOLDEN = Path(__file__).resolve().parents[2] / "golden"
COMMAND = [sys.executable, "-m", "itemise"]
_NOT_PRELOADED = ("itemise.__main__", "itemise.agents.mcp_")  # the SDK takes a second


def _read_at_start(environment):
    """The variables that are too late to set in an interpreter that is already running."""
    return {k: v for k, v in environment.items() if k.startswith(("PYTHON", "LANG", "LC_"))}


_USUAL_START = _read_at_start(os.environ)
_server = None


def launch(arguments, cwd, env, stdin=None, **options):
    """Like `subprocess.run` with captured text. Any of its options means a new interpreter."""
    global _server
    if (
        options
        or os.environ.get("ITEMISE_FRESH")
        or sys.platform != "linux"  # Windows has no fork, and on macOS it is not safe
        or _read_at_start(env) != _USUAL_START
        or threading.current_thread() is not threading.main_thread()  # one command at a time
    ):
        options |= {"cwd": cwd, "env": env, "input": stdin, "encoding": "utf-8"}
        return subprocess.run([*COMMAND, *arguments], capture_output=True, check=False, **options)
    # Taken while in use, so that a test that is interrupted leaves no answer for the next one.
    server, _server = _server or _ForkServer(), None
    done = server.run(arguments, cwd, env, stdin or "")
    _server = server
    return done


class _ForkServer:
    def __init__(self):
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            # Pipes, since the children inherit what Python found out about its streams.
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
            )
        atexit.register(self._stop)
        assert self._socket.recv(16) == b"ready", self._process.stderr.read().decode()

    def _stop(self):
        self._socket.close()
        self._process.communicate()

    def run(self, arguments, cwd, env, stdin):
        (their_in, our_in), (our_out, their_out), (our_err, their_err) = (
            os.pipe() for _ in range(3)
        )
        request = json.dumps([arguments, str(Path(cwd).absolute()), env]).encode()
        socket.send_fds(self._socket, [request], [their_in, their_out, their_err])
        for descriptor in (their_in, their_out, their_err):
            os.close(descriptor)
        with ThreadPoolExecutor() as threads:  # or one full pipe would block the others
            written = threads.submit(_write, our_in, stdin)
            stdout, stderr = threads.map(_read, (our_out, our_err))
            written.result()
        status = int(self._socket.recv(16))
        return subprocess.CompletedProcess([*COMMAND, *arguments], status, stdout, stderr)


def _write(descriptor, text):
    with suppress(BrokenPipeError), os.fdopen(descriptor, "w", encoding="utf-8") as pipe:
        pipe.write(text)


def _read(descriptor):
    with os.fdopen(descriptor, encoding="utf-8") as pipe:
        return pipe.read()


def _preload():
    for module in pkgutil.walk_packages(itemise.__path__, "itemise."):
        if not module.name.startswith(_NOT_PRELOADED):
            with suppress(Exception):  # only the commands that need it should fail
                import_module(module.name)
    import_module("libcst")  # half a second for each Python file with a syntax error


@cache
def _warm_up(suffix):
    """Reads a sample, so that a language's query is compiled once and not in every child."""
    if sample := min(GOLDEN.glob(f"*/*{suffix}"), default=None):
        itemise.list_sections(sample, cache=False)
    gc.freeze()  # or each child's collector would touch, and so copy, every page


def _serve(connection):
    """Returns only in a child, with its request and its three streams."""
    connection.send(b"ready")
    while True:
        request, streams, _, _ = socket.recv_fds(connection, 1 << 18, 3)
        if not request:
            sys.exit()
        arguments, cwd, env = json.loads(request)
        for suffix in EXTENSIONS.keys() & {".py", *(Path(word).suffix for word in arguments)}:
            _warm_up(suffix)
        if not (child := os.fork()):
            return arguments, cwd, env, streams
        for descriptor in streams:
            os.close(descriptor)
        connection.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _main():
    _preload()
    with socket.socket(fileno=int(sys.argv[1])) as connection:
        arguments, cwd, env, streams = _serve(connection)
    for standard, descriptor in enumerate(streams):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    sys.argv[1:] = arguments
    try:
        runpy.run_module("itemise", run_name="__main__", alter_sys=True)
        sys.exit(0)
    except SystemExit as stop:
        # Python's own exit takes every module apart, which costs more than the command did.
        if isinstance(stop.code, int) and threading.active_count() == 1:
            atexit._run_exitfuncs()
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(stop.code)
        raise


if __name__ == "__main__":
    _main()
