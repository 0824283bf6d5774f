"""Real code to measure on, copied or fetched when a benchmark runs."""

import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from pathlib import Path

CACHE = Path(__file__).resolve().parent.parent / ".corpus"
TEST_FOLDERS = {"test", "tests", "idle_test"}
# What `itemise init` and `itemise init --team` write, beside the two plain ways to run.
SET_UPS = {
    "default": "",
    "init": "min-section-lines = 15\ncalls = false\n",
    "team": "min-section-lines = 15\ncalls = false\nlast-edit = false\n",
    "no-markers": "markers = false\n",
}
CODEGRAPH_VERSION = "1.6.1"
CODEGRAPH_OFFLINE = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}


def itemise(*arguments, cwd):
    command = [sys.executable, "-P", "-m", "itemise", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)


def copy_standard_library(to, *, tests):
    """The running interpreter's library, either without its tests or the tests alone."""
    library = Path(sysconfig.get_path("stdlib"))
    for path in library.rglob("*.py"):
        relative = path.relative_to(library)
        is_test = bool(TEST_FOLDERS & set(relative.parts))
        if relative.parts[0] != "site-packages" and is_test == tests:
            (to / relative).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, to / relative)
    return sorted(to.rglob("*.py"))


def npm_package(name, version):
    folder = CACHE / f"{name.replace('/', '-')}-{version}"
    if not folder.exists():
        CACHE.mkdir(exist_ok=True)
        command = [shutil.which("npm"), "pack", "--silent", f"{name}@{version}"]
        done = subprocess.run(command, cwd=CACHE, capture_output=True, text=True, check=True)
        archive = CACHE / done.stdout.split()[-1]
        with tarfile.open(archive) as packed:
            packed.extractall(folder, filter="data")
        archive.unlink()
    return min(folder.iterdir())


def pypi_package(name, version, *, source=False):
    """The unpacked wheel, or the source archive."""
    folder = CACHE / f"{name}-{version}{'-source' * source}"
    if not folder.exists():
        with tempfile.TemporaryDirectory() as scratch:
            kind = f"--no-binary={name}" if source else "--only-binary=:all:"
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", kind]
            subprocess.run([*pip, "--dest", scratch, f"{name}=={version}"], check=True)
            (archive,) = Path(scratch).iterdir()
            shutil.unpack_archive(archive, folder, None if source else "zip")
    return folder


def python_tools(name, *requirements):
    """The `bin` folder of a virtual environment that holds these packages."""
    folder = CACHE / name
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *requirements], check=True)
        (folder / "installed").touch()
    return folder / "bin"


def install_codegraph():
    folder = CACHE / f"codegraph-{CODEGRAPH_VERSION}"
    program = folder / "node_modules/.bin/codegraph"
    if not program.exists():
        npm = [shutil.which("npm"), "install", "--silent", "--ignore-scripts", "--prefix", folder]
        subprocess.run([*npm, f"@colbymchenry/codegraph@{CODEGRAPH_VERSION}"], check=True)
    return program


def debian_package(name):
    folder = CACHE / name
    if not folder.exists():
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["apt-get", "download", "-qq", name], cwd=scratch, check=True)
            subprocess.run(["dpkg-deb", "-x", *Path(scratch).iterdir(), folder], check=True)
        for archive in folder.rglob("src.zip"):
            if not archive.is_symlink():
                shutil.unpack_archive(archive, folder / "src")
    return folder


def debian_source(name):
    """apt keeps its lists of source packages in the cache, so the system's own are untouched."""
    folder, state = CACHE / f"{name}-source", CACHE / "apt"
    places = {"Etc::SourceList": "list", "Etc::SourceParts": "parts", "State::Lists": "lists"}
    apt = ["apt-get", "-qq", f"-oDir::Cache={state}"]
    apt += (f"-oDir::{key}={state / place}" for key, place in places.items())
    if not (state / "updated").exists():
        for place in ("parts", "lists/partial"):
            (state / place).mkdir(parents=True, exist_ok=True)
        listed = ["apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main"]
        first = subprocess.check_output([*listed, "Label: Debian"], text=True).partition("\n")[0]
        (state / "list").write_text(f"{first}\n")
        subprocess.run([*apt, "update"], check=True)
        (state / "updated").touch()
    if not folder.exists():
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run([*apt, "source", "--download-only", name], cwd=scratch, check=True)
            unpack = ["dpkg-source", "--no-copy", "-q", "-x", *Path(scratch).glob("*.dsc"), folder]
            subprocess.run(unpack, check=True)
    return folder
