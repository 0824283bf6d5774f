"""How often `find` has the answer, what reaching it costs, and how fast it is.

Usage: python benchmarks/finding.py [--itemised] [--misses] [library] [rxjs] [speed] [FILE.tsv...]

A questions file is about the standard library, and holds a question, a file and a name on each
line, parted by tabs. `rxjs` needs npm, and `speed` needs ctags and a POSIX system.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from _corpus import copy_standard_library, itemise, npm_package

from itemise import find, show
from itemise.reports.find import found_lines
from itemise.reports.show import excerpt_heading

QUESTIONS = Path(__file__).resolve().parent / "questions"
SHOWN = 5
RUNS = 15


def read_questions(file):
    lines = file.read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def size(lines):
    return sum(len(line.encode()) + 1 for line in lines)


def ask(question, path, name):
    """The answer's rank or None, and the bytes read: the results, then the section or the file."""
    found = find(question, limit=SHOWN, jobs=os.cpu_count())
    read = size(found_lines(found))
    for rank, match in enumerate(found.results, 1):
        if (match.path, match.section.name) == (path, name) and match.section.kind != "group":
            (shown,) = show(f"{path}#{match.section.number}")
            return rank, read + size([excerpt_heading(shown), shown.text])
    return None, read + Path(path).stat().st_size


def judge(file, tree, plain_sizes, *, misses):
    questions = read_questions(file)
    with chdir(tree):
        ranks, read = zip(*(ask(*question) for question in questions), strict=True)
    whole = [plain_sizes[path] for _, path, _ in questions]
    first, found, total = ranks.count(1), len(ranks) - ranks.count(None), len(ranks)
    print(f"{file.name}: {total} questions")
    print(f"  first: {first} ({first / total:.0%})")
    print(f"  in the first {SHOWN}: {found} ({found / total:.0%})")
    print(f"  bytes: {sum(read):,} against {sum(whole):,} ({sum(read) / sum(whole):.1%})")
    print(
        f"  median: {statistics.median(read):,.0f} against {statistics.median(whole):,.0f}",
        flush=True,
    )
    for question, rank in zip(questions, ranks, strict=True):
        if misses and rank is None:
            print("  missed:", *question, sep="  ")


def measure(command, tree):
    """Seconds of CPU, workers included, and the largest process in megabytes."""
    process = subprocess.Popen(command, cwd=tree, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def speed(tree, scratch):
    # An installed copy has its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    command = [sys.executable, "-P", "-m", "itemise", "find"]
    questions = [question for question, _, _ in read_questions(QUESTIONS / "library-held-out.tsv")]
    ctags = ["ctags", "-R", "-f", scratch / "tags"]
    cold, cold_memory = measure([*command, "--no-cache", questions[0]], tree)
    measure([*command, questions[0]], tree)
    peers = {"ctags -R": ctags, "ctags -R, Python only": [*ctags, "--languages=Python"]}
    # In turn, so that all feel the same load.
    rounds = [
        [measure(each, tree) for each in ([*command, question], *peers.values())]
        for question in questions[::10][:RUNS]
    ]
    columns = list(zip(*rounds, strict=True))
    warm, *others = (statistics.median(seconds for seconds, _ in runs) for runs in columns)
    print(f"speed: cold {cold:.1f} s of CPU, {cold_memory:.0f} MB")
    print(f"  warm {warm:.3f} s, {max(memory for _, memory in columns[0]):.0f} MB")
    for name, seconds in zip(peers, others, strict=True):
        print(f"  {name}: {seconds:.3f} s; ratio {warm / seconds:.2f}")


def prepare(tree, *, itemised):
    """Gives each file's size before any markers are added."""
    files = (path for path in tree.rglob("*") if path.is_file())
    sizes = {path.relative_to(tree).as_posix(): path.stat().st_size for path in files}
    if itemised:
        itemise(".", cwd=tree).check_returncode()
    return sizes


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=["library", "rxjs", "speed"])
    parser.add_argument("--itemised", action="store_true", help="itemise the trees first")
    parser.add_argument("--misses", action="store_true", help="print the questions missed")
    options = parser.parse_args()
    files = [Path(p).resolve() for p in options.parts if p not in ("library", "rxjs", "speed")]
    if "library" in options.parts:
        files += sorted(QUESTIONS.glob("library-*.tsv"))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["XDG_CACHE_HOME"] = os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = name
        if files or "speed" in options.parts:
            copy_standard_library(library := scratch / "library", tests=False)
            sizes = prepare(library, itemised=options.itemised)
        # First, while this process is small: a child's peak memory starts from its parent's.
        if "speed" in options.parts:
            speed(library, scratch)
        for file in files:
            judge(file, library, sizes, misses=options.misses)
        if "rxjs" in options.parts:
            rxjs = shutil.copytree(npm_package("rxjs", "7.8.2") / "src", scratch / "rxjs")
            sizes = prepare(rxjs, itemised=options.itemised)
            judge(QUESTIONS / "rxjs.tsv", rxjs, sizes, misses=options.misses)


if __name__ == "__main__":
    main()
