"""A git project whose files call each other, and the random changes that its people make."""

import os
import re
import shutil
from random import Random

# All of one length, so that one can take another's place and keep a file's size.
WORDS = ("amber", "birch", "cedar", "delta", "ember", "flint", "grove", "heron")
_WORD = re.compile("|".join(WORDS).encode())
_FOLDERS = ("shop", "shop/parts", "web", "web/lib", "web/old", "tests", "tool", "build")

_TEMPLATES = {
    ".py": '''\
from shop.{a} import load_{a}


class Store:
    """Keeps the {b} stock."""

    def count_{b}(self):
        return load_{a}(1)


def load_{own}(size):
    """Fetch the {c} from the shelf."""
    return Store().count_{b}() + size
''',
    ".ts": """\
import {{ draw_{a} }} from "@lib/{a}";

/** Paints the {b} on the page. */
export function draw_{own}(size: number) {{
  return draw_{a}(size) + "{c}";
}}
""",
    ".js": """\
import {{ draw_{a} }} from "./lib/{a}";

export function click_{own}() {{
  return draw_{a}("{b} {c}");
}}
""",
    ".go": """\
package tool

// Send_{own} posts the {b}.
func Send_{own}() string {{
\treturn Send_{a}() + "{c}"
}}
""",
    ".md": "# The {own}\n\nCall `load_{a}` for the {b}.\n\n## Drawing\n\nUse draw_{c}.\n",
}
_FIRST_FILES = (
    *(f"shop/{word}.py" for word in WORDS),
    *(f"web/lib/{word}.ts" for word in WORDS[:4]),
    *(f"tool/{word}.go" for word in WORDS[:2]),
    "web/old/amber.ts",
    "web/birch.js",
    "shop/parts/cedar.py",
    "tests/delta.py",
    "ember.md",
)
_TSCONFIG = '{"compilerOptions": {"baseUrl": ".", "paths": {"@lib/*": ["%s/*"]}}}\n'
_IGNORED = ("", "parts/", "old/", "*.go", "amber.*", "*.md", "*.py\n!birch.py")
_SETTINGS = (
    "",
    "max-depth = 1",
    "line-length = 40",
    "markers = false",
    'sidecar-dir = "index"',
    'exclude = ["parts", "amber.*"]',
    'include = ["*.py", "*.ts"]',
)


class ChangingProject:
    def __init__(self, project, seed):
        self.project, self.random = project, Random(seed)
        project.git("init")
        for name in _FIRST_FILES:
            self._write_source(name)
        project.write("web/tsconfig.json", _TSCONFIG % "lib")
        project.write("itemise.toml", "min-lines = 0\n")
        project.commit()
        project.git("branch", "plain")
        project.run(*_FIRST_FILES[::2])
        project.commit()

    def sources(self):
        names = (name for name in self.project.files() if not name.endswith(".index.md"))
        return sorted(name for name in names if name.endswith(tuple(_TEMPLATES)))

    def source(self):
        return self.random.choice(self.sources())

    def folder(self):
        """One that holds a source. It may be the top."""
        return self.source().rpartition("/")[0] or "."

    def word(self):
        return self.random.choice(WORDS)

    def _write_source(self, name):
        path = self.project.folder / name
        a, b, c = self.random.choices(WORDS[:4] if path.suffix != ".py" else WORDS, k=3)
        self.project.write(name, _TEMPLATES[path.suffix].format(own=path.stem, a=a, b=b, c=c))

    def _write_unseen(self, name, data):
        """In place, and with the old mtime."""
        status = (path := self.project.folder / name).stat()
        path.write_bytes(data)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    def _reword(self, name):
        data = self.project.bytes(name)
        self._write_unseen(name, _WORD.sub(lambda _: self.word().encode(), data))

    def _move(self, old, new):
        old, new = self.project.folder / old, self.project.folder / new
        if old.exists() and not new.exists() and not new.is_relative_to(old):
            new.parent.mkdir(parents=True, exist_ok=True)
            old.rename(new)

    def _swap(self, one, other):
        for old, new in ((one, "aside"), (other, one), ("aside", other)):
            self._move(old, new)

    def _try(self, *arguments):
        """The file may be broken, left out or without a sidecar, and the command may refuse."""
        self.project.run(*arguments, status=None)

    def edit(self):
        name = self.source()
        self.project.write(name, b"\n" + self.project.bytes(name).replace(b"size", b"width"))

    def edit_keeping_size_and_mtime(self):
        self._reword(self.source())

    def edit_many(self):
        for name in self.sources()[self.random.randrange(3) :]:
            self._reword(name)

    def edit_a_sidecar(self):
        if sidecars := sorted(name for name in self.project.files() if name.endswith(".index.md")):
            self._reword(self.random.choice(sidecars))

    def break_syntax(self):
        name = self.source()
        self._write_unseen(name, self.project.bytes(name).replace(b")", b"(", 1))

    def make_unreadable(self):
        self.project.write(self.source(), self.random.choice([b"\0\1", b"", b"x = 1; " * 400]))

    def add_files(self):
        folder = self.random.choice([*_FOLDERS, f"{self.folder()}/{self.word()}"])
        for _ in range(self.random.choice([1, 3])):
            self._write_source(f"{folder}/{self.word()}{self.random.choice(list(_TEMPLATES))}")

    def delete_a_file(self):
        (self.project.folder / self.source()).unlink()

    def delete_a_folder(self):
        if "/" in (folder := self.folder()):
            shutil.rmtree(self.project.folder / folder)

    def rename_a_file(self):
        old = self.source()
        new = f"{self.folder()}/{self.word()}.{old.rpartition('.')[2]}"
        for suffix in self.random.choice([[""], ["", ".index.md"]]):
            self._move(old + suffix, new + suffix)

    def rename_a_folder(self):
        self._move(self.folder(), self.random.choice([*_FOLDERS, self.word()]))

    def swap_files(self):
        self._swap(*self.random.sample(self.sources(), 2))

    def swap_folders(self):
        """Their files keep their ctimes."""
        self._swap("web/lib", "web/old")

    def change_the_alias(self):
        name = self.random.choice(["web/tsconfig.json", "web/lib/tsconfig.json"])
        if not self.project.exists(name):
            self.project.write(name, _TSCONFIG % "old")
        elif b'lib/*"]' in self.project.bytes(name):
            self._write_unseen(name, (_TSCONFIG % "old").encode())
        else:
            self._write_unseen(name, (_TSCONFIG % "lib").encode())

    def change_what_git_ignores(self):
        name = self.random.choice([".gitignore", "shop/.gitignore", ".git/info/exclude"])
        self.project.write(name, self.random.choice(_IGNORED))

    def change_the_settings(self):
        name = self.random.choice(["itemise.toml", "itemise.toml", "shop/itemise.toml"])
        self.project.write(name, f"min-lines = 0\n{self.random.choice(_SETTINGS)}\n")

    def check_out(self):
        self.project.git("add", "-A")
        self.project.git("commit", "--allow-empty", "-m", "Work")
        is_on_main = self.project.git("branch", "--show-current").stdout == "main\n"
        self.project.git("checkout", "--force", "plain" if is_on_main else "main")

    def stash(self):
        if self.project.git("stash", "pop", check=False).returncode:
            self.project.git("stash", "--include-untracked", check=False)
        self.project.git("reset")  # which ends a conflict, and leaves its marks in the files

    def update(self):
        self._try("update", self.random.choice([self.source(), self.folder()]))

    def describe(self):
        self._try("update", name := self.source())
        self._try("describe", f"{name}#2", f"Minds the {self.word()}")

    def strip(self):
        self._try("strip", "--force", self.folder())

    CHANGES = (
        edit,
        edit_keeping_size_and_mtime,
        edit_many,
        edit_a_sidecar,
        break_syntax,
        make_unreadable,
        add_files,
        delete_a_file,
        delete_a_folder,
        rename_a_file,
        rename_a_folder,
        swap_files,
        swap_folders,
        change_the_alias,
        change_what_git_ignores,
        change_the_settings,
        check_out,
        stash,
        update,
        describe,
        strip,
    )
