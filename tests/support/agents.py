"""The events that each client documents, and running a hook as a client does."""

import json
import os
import subprocess
import sys
from pathlib import Path

INSTALLED = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def long_source(classes=12, methods=12):
    method = '    def step_{0}(self):\n        """Does step {0}."""\n        return {0}\n\n'
    body = "".join(map(method.format, range(methods)))
    return "".join(f"class Stage{index}:\n{body}\n" for index in range(classes))


def claude(project, name, tool=None, file=None, session="one", **arguments):
    event = {"session_id": session, "cwd": str(project.folder), "hook_event_name": name}
    arguments |= {"file_path": str(project.folder / file)} if file else {}
    return event | ({"tool_name": tool, "tool_input": arguments} if tool else {})


def copilot(project, tool, file, **others):
    arguments = {"path": str(project.folder / file), **others.pop("arguments", {})}
    event = {"sessionId": "one", "timestamp": 1, "cwd": str(project.folder)}
    return event | {"toolName": tool, "toolArgs": json.dumps(arguments), **others}


def send(project, event, *flags):
    """The answer, or None for silence."""
    done = project.run("hook", *flags, "--verbose", stdin=json.dumps(event))
    assert done.stderr == ""
    answer = json.loads(done.stdout) if done.stdout else None
    return answer and answer.get("hookSpecificOutput", answer)


def installed_commands(settings):
    """The command of each event in a client's hook file."""
    entries = {name: listed[-1] for name, listed in json.loads(settings)["hooks"].items()}
    hooks = {name: entry.get("hooks", [entry])[-1] for name, entry in entries.items()}
    return {name: hook.get("bash") or hook["command"] for name, hook in hooks.items()}


def through_shell(command, payload, path=INSTALLED):
    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    env = os.environ | {"PATH": path}
    done = subprocess.run(["/bin/sh", "-c", command], input=data, env=env, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()
