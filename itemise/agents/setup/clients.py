"""What each client needs in a project. docs/agents.md says how each contract was confirmed."""

from dataclasses import dataclass, replace
from importlib.resources import files

from itemise.agents.setup.config_edits import ConfigEdit, Hooks, Server, TextBlock, TomlServer

# It must succeed where itemise is not installed: some clients refuse the tool call otherwise.
_COMMAND = "command -v itemise >/dev/null 2>&1 && itemise hook{} || true"
_POWERSHELL = "if (Get-Command itemise -ErrorAction SilentlyContinue) { itemise hook }; exit 0"
_SECONDS, _SECONDS_AT_STOP = 10, 60
_CLAUDE_TOOLS = "Read|Edit|MultiEdit|Write"
_SKILL_HEAD = """\
---
name: itemise
description: Number the sections of source files, then write the descriptions that are pending.
argument-hint: "[PATH...]"
disable-model-invocation: true
---
"""
_CURSOR_HEAD = "---\ndescription: Reading long source files\nalwaysApply: true\n---\n"


@dataclass(frozen=True, slots=True)
class Client:
    instructions: TextBlock
    extras: tuple[ConfigEdit, ...] = ()
    servers: tuple[ConfigEdit, ...] = ()
    advice: str = ""
    server_advice: str = ""
    memory: tuple[ConfigEdit, ...] = ()


def clients() -> dict[str, Client]:
    def instructions(name: str, head: str = "") -> TextBlock:
        return TextBlock(name, _text("instructions.md"), head)

    plain = _COMMAND.format("")
    claude = {
        "PreToolUse": _group(_CLAUDE_TOOLS),
        "PostToolUse": _group("Edit|MultiEdit|Write"),
        "Stop": _group(seconds=_SECONDS_AT_STOP),
    }
    memory = {
        "PreToolUse": _group(_CLAUDE_TOOLS, flags=" --memory"),
        "SessionStart": _group("startup|resume|clear|compact", _SECONDS_AT_STOP, " --memory"),
        "PreCompact": _group("", _SECONDS_AT_STOP, " --memory"),
        "SessionEnd": _group("", _SECONDS_AT_STOP, " --memory"),
    }
    codex = {"PostToolUse": _group("apply_patch"), "Stop": _group(seconds=_SECONDS_AT_STOP)}
    both = {"type": "command", "bash": plain, "powershell": _POWERSHELL, "timeoutSec": _SECONDS}
    copilot = {
        "preToolUse": both | {"matcher": "view|edit|create"},
        "postToolUse": both | {"matcher": "edit|create|apply_patch"},
        "agentStop": both | {"timeoutSec": _SECONDS_AT_STOP},
    }
    cursor = {event: {"command": plain} for event in ("afterFileEdit", "stop")}
    skill = TextBlock(".claude/skills/itemise/SKILL.md", _text("skill.md"), _SKILL_HEAD, alone=True)
    return {
        "claude": Client(
            instructions("CLAUDE.md"),
            (Hooks(".claude/settings.json", claude), skill),
            (Server(".mcp.json"),),
            memory=(Hooks(".claude/settings.json", memory, replaces=(claude["PreToolUse"],)),),
        ),
        "copilot": Client(
            instructions(".github/copilot-instructions.md"),
            (Hooks(".github/hooks/itemise.json", copilot, versioned=True),),
            (Server(".mcp.json"), Server(".vscode/mcp.json", "servers")),
        ),
        "codex": Client(
            instructions("AGENTS.md"),
            (Hooks(".codex/hooks.json", codex),),
            (TomlServer(".codex/config.toml"),),
            advice="Codex runs the hooks only after you trust both the project and the hooks",
        ),
        "cursor": Client(
            instructions(".cursor/rules/itemise.mdc", _CURSOR_HEAD),
            (Hooks(".cursor/hooks.json", cursor, versioned=True),),
            (Server(".cursor/mcp.json"),),
        ),
        "cline": Client(
            instructions(".clinerules/itemise.md"),
            server_advice="add a server that runs `itemise mcp` in Cline's own MCP settings",
        ),
        "trae": Client(
            instructions(".trae/rules/project_rules.md"),
            servers=(Server(".trae/mcp.json"),),
            server_advice="switch on project MCP in TRAE's settings",
        ),
    }


def memory_edits(client: Client) -> tuple[ConfigEdit, ...]:
    if not client.memory:
        return ()
    body, comment = _text("memory.md"), "<!-- itemise-memory:{} -->"
    return (replace(client.instructions, body=body, comment=comment), *client.memory)


def _group(matcher: str = "", seconds: int = _SECONDS, flags: str = "") -> dict[str, object]:
    hooks = [{"type": "command", "command": _COMMAND.format(flags), "timeout": seconds}]
    return {"matcher": matcher, "hooks": hooks} if matcher else {"hooks": hooks}


def _text(name: str) -> str:
    return (files("itemise.agents.setup") / name).read_text("utf-8")
