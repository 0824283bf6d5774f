"""Real code that the grammars cannot read unaided: Flow, bash-completion and tokio. Needs Debian.

Usage: python benchmarks/hard_code.py [flow] [shell] [rust]
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from _corpus import debian_package, itemise, npm_package
from pygments.lexers import RustLexer
from pygments.token import Comment, String

FLOW_PACKAGES = (("react-native", "0.76.5"), ("metro", "0.81.0"), ("draft-js", "0.11.7"))


def copies(paths, folder, suffix):
    files = []
    for path in sorted(path for path in paths if path.is_file() and not path.is_symlink()):
        files.append(folder / f"{len(files)}_{path.name.partition('.')[0]}{suffix}")
        files[-1].write_bytes(path.read_bytes())
    return files


def round_trip(files, folder, judge):
    """Prints how many files were itemised, and says whether they were enough and unharmed."""
    original, verdicts = [path.read_bytes() for path in files], judge(files)
    reports = json.loads(itemise("--json", "-j", 1, *files, cwd=folder).stdout)["files"]
    done = sum(report["status"] == "changed" for report in reports)
    marked = sum(path.read_bytes() != data for path, data in zip(files, original, strict=True))
    harmed = sum(a != b for a, b in zip(verdicts, judge(files), strict=True))
    audit = json.loads(itemise("check", "--parse", "--json", "-j", 1, ".", cwd=folder).stdout)
    harmed += sum(finding["severity"] == "error" for finding in audit["findings"])
    itemise("strip", *files, cwd=folder)
    harmed += sum(path.read_bytes() != data for path, data in zip(files, original, strict=True))
    print(f"  {done} of {len(files)} files itemised, {marked} with markers, {harmed} harmed")
    for message in [message for report in reports for message in report["messages"]][:40]:
        print(f"  said: {Path(message['path']).name}:{message['line']}: {message['text']}")
    return done >= 0.95 * len(files) and not harmed


def coverage(files, folder, functions):
    """`functions` gives the name and line of each function of two or more lines."""
    listed = json.loads(itemise("list", "--json", "-j", 1, *files, cwd=folder).stdout)["files"]
    sections = {Path(file["path"]).name: file["sections"] for file in listed}
    found = [(path.name, *function) for path in files for function in functions(path)]
    missed = [
        f"{path}:{line} {name}"
        for path, name, line, last in found
        if not any(
            s["name"].rpartition(".")[2] == name
            and s["start"] <= line
            and last <= s["end"] <= last + 12
            for s in sections.get(path, ())
        )
    ]
    print(f"  {len(found) - len(missed)} of {len(found)} functions have a section")
    print(*(f"  missed: {each}\n" for each in missed[:40]), sep="", end="")
    return len(missed) <= 0.01 * len(found)


def flow(folder):
    script = Path(__file__).parent / "judges/flow.cjs"
    command = ["node", script, npm_package("flow-parser", "0.250.0").resolve()]
    passed = []
    for name, version in FLOW_PACKAGES:
        paths = (p for p in npm_package(name, version).rglob("*.js*") if p.is_file())
        typed = (p for p in paths if p.suffix in (".js", ".flow") and b"@flow" in p.read_bytes())
        (folder / name).mkdir()
        files = copies(typed, folder / name, ".js")
        print(f"{name} {version}")
        passed += [round_trip(files, folder / name, lambda fs: output(*command, *fs).split())]
    return all(passed)


def shell(folder):
    shfmt = debian_package("shfmt") / "usr/bin/shfmt"

    def functions(path):
        tree = subprocess.run([shfmt, "--to-json"], input=path.read_bytes(), capture_output=True)
        pending = [json.loads(tree.stdout)]
        while pending:
            node = pending.pop()
            if isinstance(node, dict) and node.get("Type") == "FuncDecl":
                body = node["Body"]
                while body["Cmd"]["Type"] == "BinaryCmd":  # shfmt counts `&& complete` into it
                    body = body["Cmd"]["X"]
                first, last = node["Pos"]["Line"], body["End"]["Line"]
                yield from [(node["Name"]["Value"], first, last)] * (last > first)
            pending += (
                node.values() if isinstance(node, dict) else node if type(node) is list else ()
            )

    root = debian_package("bash-completion") / "usr/share/bash-completion"
    files = copies([root / "bash_completion", *root.glob("completions/*")], folder, ".bash")
    print("bash-completion")
    return coverage(files, folder, functions) & round_trip(
        files, folder, lambda fs: [output(shfmt, "--minify", path) for path in fs]
    )


def rust(folder):
    def code(path):
        tokens = RustLexer(stripnl=False).get_tokens(path.read_text())
        is_text = lambda kind: kind in String or (kind in Comment and kind not in Comment.Preproc)  # noqa: E731
        return "".join(re.sub(".", " ", text) if is_text(kind) else text for kind, text in tokens)

    def functions(path):
        """Each `fn` that has a body, whatever macro it is in."""
        text = code(path)
        for found in re.finditer(r"\bfn (\w+)(?:\[[^\]]*\]|[^;{])*\{", text):
            depth, end = 1, found.end()
            while depth:
                depth, end = depth + (text[end] == "{") - (text[end] == "}"), end + 1
            first, last = (text.count("\n", 0, at) + 1 for at in (found.start(), end))
            yield from [(found[1], first, last)] * (last > first)

    files = copies(debian_package("librust-tokio-dev").glob("**/src/**/*.rs"), folder, ".rs")
    print("tokio")
    return coverage(files, folder, functions) & round_trip(
        files, folder, lambda fs: [code(path).split() for path in fs]
    )


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


if __name__ == "__main__":
    results = []
    for measure in (flow, shell, rust):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as scratch:
                results.append(measure(Path(scratch)))
    sys.exit(not all(results))
