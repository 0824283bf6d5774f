"""Keeps the MCP server in the folder where its client works, which may change between calls."""

import asyncio
import os
from contextlib import suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import Any
from urllib.request import url2pathname

from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ListRootsRequest, ListRootsResult

from itemise.workspace.git import GitError, git, repository_of
from itemise.workspace.workers import Progress

_SECONDS_TO_ANSWER = 3.0
_SECONDS_AFTER_SILENCE = 0.3
_FILES_PER_REPORT = 50

PROGRESS: ContextVar[Progress | None] = ContextVar("progress", default=None)  # of the current call


class RootedServer(MCPServer):
    """Asks for the roots on every call, since Claude Code enters a worktree without a word."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._start = Path.cwd().resolve()
        self._roots: list[Path] = []
        self._patience = _SECONDS_TO_ANSWER
        self._folder_lock = asyncio.Lock()  # the process has only one working folder

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        answer: object = None
        if context and context.client_capabilities and context.client_capabilities.roots:
            if context.session.can_send_request:
                answer = await self._ask(context)
            elif context.input_responses is None:
                # Since protocol 2026-07-28, the client repeats the call with its answer.
                return InputRequiredResult(input_requests={"roots": ListRootsRequest()})
            else:
                answer = context.input_responses.get("roots")
        async with self._folder_lock:
            if isinstance(answer, ListRootsResult):
                self._roots = [Path(url2pathname(root.uri.path or "")) for root in answer.roots]
            folder = _working_folder(self._start, self._roots)
            try:
                os.chdir(folder)
            except OSError as error:
                raise ToolError(f"cannot work in {folder}: {error.strerror}") from None
            PROGRESS.set(_reporter(context) if context else None)
            return await super().call_tool(name, arguments, context)

    async def _ask(self, context: Context[Any, Any]) -> ListRootsResult | None:
        try:
            answer: ListRootsResult = await context.session.send_request(
                ListRootsRequest(), ListRootsResult, self._patience
            )
        except (MCPError, ValueError):  # silence, a refusal or nonsense: the last roots stand
            self._patience = _SECONDS_AFTER_SILENCE
            return None
        self._patience = _SECONDS_TO_ANSWER
        return answer


def _reporter(context: Context[Any, Any]) -> Progress:
    """For a tool's thread. Work comes in stages, so the count has no total and only rises."""
    loop, files = asyncio.get_running_loop(), count(1)

    def report(done: int, total: int) -> None:
        if (so_far := next(files)) % _FILES_PER_REPORT == 0:
            sending = context.report_progress(
                so_far, message=f"reading {done:,} of {total:,} files"
            )
            asyncio.run_coroutine_threadsafe(sending, loop)

    return report


def _working_folder(start: Path, offered: list[Path]) -> Path:
    roots = [root.resolve() for root in offered if os.path.isdir(root)]
    if not roots or start in roots:
        return start
    if not os.path.isdir(start):
        return roots[0]
    # A worktree may lie below the main checkout, so this comes before asking what holds what.
    if checkout := next((root for root in roots if _is_another_checkout(root, start)), None):
        return checkout
    if any(start.is_relative_to(root) for root in roots):
        return start
    return next((root for root in roots if root.is_relative_to(start)), roots[0])


def _is_another_checkout(root: Path, start: Path) -> bool:
    theirs, ours = repository_of(root), repository_of(start)
    with suppress(GitError):
        if theirs and ours and theirs != ours:
            return _shared_git_folder(theirs) == _shared_git_folder(ours)
    return False


def _shared_git_folder(checkout: Path) -> Path:
    named = os.fsdecode(git(checkout, "rev-parse", "--git-common-dir")).removesuffix("\n")
    return (checkout / named).resolve()
