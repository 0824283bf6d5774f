"""Tools that are not itemise's own, each saying what program or data a list of files holds.

A judge returns one value for each file. An empty value means that the tool rejects the file.
"""

import configparser
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import html5lib

HERE = Path(__file__).resolve().parent
NODE_MODULES = HERE.parent / "tests" / "node" / "node_modules"
ENVIRONMENT = os.environ | {
    "NODE_PATH": str(NODE_MODULES),
    "RUSTC_BOOTSTRAP": "1",
    "GO111MODULE": "off",
}
RIPPER = "exit 1 unless tree = Ripper.sexp(File.read(ARGV[0])); p tree"


def run(*command, stdin=None, cwd=None):
    done = subprocess.run(
        command, input=stdin, cwd=cwd, env=ENVIRONMENT, capture_output=True, check=False
    )
    return "" if done.returncode else done.stdout.decode("latin-1")


def each(*command, ignoring=r"(?!)"):
    return lambda files: [re.sub(ignoring, "", run(*command, path)) for path in files]


def together(*command):
    return lambda files: run(*command, *files).split("\n")[:-1]


def compiled(script, entry, *options):
    """A style library compiles as a whole, so its files share one verdict."""

    def judge(files):
        main = next(path for path in files if path.name == entry)
        return [run("node", NODE_MODULES / script, *options, main)] * len(files)

    return judge


def go(files):
    code = (run("gofmt", "-e", path) for path in files)
    return [
        text and (re.sub(r"(?m)^\s*//.*|\s", "", text), run("go", "doc", "-all", cwd=path.parent))
        for text, path in zip(code, files, strict=True)
    ]


def csharp(files):
    """Builds a small program against the compiler libraries that come with the .NET SDK."""
    home = Path(shutil.which("dotnet")).resolve().parent
    roslyn = next(home.glob("sdk/*/Roslyn/bincore"))
    libraries = [*roslyn.glob("Microsoft.CodeAnalysis.*dll")]
    with tempfile.TemporaryDirectory() as scratch:
        for library in libraries:
            shutil.copy(library, scratch)
        shutil.copy(roslyn / "csc.runtimeconfig.json", f"{scratch}/Tokens.runtimeconfig.json")
        libraries += home.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")
        program = f"{scratch}/Tokens.dll"
        options = [f"-out:{program}", *(f"-r:{library}" for library in libraries)]
        run("dotnet", roslyn / "csc.dll", *options, HERE / "judges" / "Tokens.cs")
        return together("dotnet", program)(files)


def html(files):
    def text(node):
        raw = node.nodeName in ("pre", "textarea", "script", "style")
        inside = node.toxml() if raw else "".join(map(text, node.childNodes))
        if node.nodeType == node.ELEMENT_NODE:
            inside = repr(inside) if raw else re.sub(r"\s+", " ", inside)
            return f"<{node.nodeName} {node.attributes.items()}>{inside}</>"
        return node.data if node.nodeType == node.TEXT_NODE else inside

    # White space outside the body's content is moved about by the parser, and never shown.
    pages = (re.sub(rb"(?s)\{%.*?%\}", b"", path.read_bytes()) for path in files)
    documents = (text(html5lib.parse(page, "dom")) for page in pages)
    return [re.sub(r" ?(</>)( ?</>)?$", "", document) for document in documents]


def sql(files):
    from pglast.parser import ParseError, parse_sql_json

    def tree(path):
        try:
            parsed = parse_sql_json(re.sub(r"(?m)^\\.*", "", path.read_text()))
        except ParseError:
            return ""
        return re.sub(r'"\w*(location|_len|_start|_end)":-?\d+|,', "", parsed)

    return list(map(tree, files))


def ini(files):
    def data(path):
        parser = configparser.RawConfigParser(strict=False, allow_no_value=True)
        try:
            parser.read(path, "latin-1")
        except configparser.Error:
            return ""
        return {name: dict(section) for name, section in parser.items()}

    return list(map(data, files))


php = each("php", "-w", ignoring=r"\s")
java = together("java", HERE / "judges" / "Trees.java")
ruby = each("ruby", "-rripper", "-e", RIPPER, ignoring=r"\[\d+, \d+\]")
shell = each("bash", "--pretty-print", "-O", "extglob", ignoring=r"(?m)^\n")
rust = each(
    "rustc", "--edition=2021", "-Zunpretty=ast-tree", ignoring=r"\S+(:\d+:\d+: \d+:\d+)? \(#0\)"
)
c = each("gcc", "-xc++", "-fpreprocessed", "-dD", "-E", "-P", "-w", ignoring=r"(?m)^\s*\n")
data = together("node", HERE / "judges" / "data.cjs")
scss = compiled("sass/sass.js", "bootstrap.scss", "--quiet")
less = compiled("less/bin/lessc", "bootstrap.less")
xml = each("xmllint", "--nonet", "--xpath", "//text()[normalize-space()] | //@* | //*[not(node())]")


def gofmt(files):
    run("gofmt", "-w", *files)


def rustfmt(files):
    for path in files:  # on standard input, so that it does not look for the file's modules
        if formatted := run("rustfmt", "--edition=2021", stdin=path.read_bytes()):
            path.write_bytes(formatted.encode("latin-1"))


def prettier(files):
    run("node", NODE_MODULES / "prettier/bin/prettier.cjs", "--no-config", "--write", *files)
