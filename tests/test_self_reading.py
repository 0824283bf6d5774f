"""Which programs are taken to read their own text, and which only mention their path."""

import pytest

import itemise

READING_SHELL = [
    "sed -n '3,4p' \"$0\"",
    "tail -n +6 $0",
    "grep '^#' \"${0}\" | cut -c3-",
    "sed -n '2,/^[^#]/p' -- \"${BASH_SOURCE[0]}\"",
    "awk 'NR > 1 && /^#/ { print substr($0, 3) }' \"$BASH_SOURCE\"",
    'head -n 9 "${BASH_SOURCE[0]:-$0}" >&2',
    'head -n 9 "${SCRIPT:-$0}"',
    'perl -ne \'print if /^#/\' "$(realpath "$0")"',
    'cat "$(readlink -f -- "$0" 2>/dev/null || echo "$0")"',
    'sed >&2 -n 2p "$0"',
    'true && sed 2>/dev/null -n 2p "${0##*/}"',
    'python3 - <<END "$0"\npass\nEND',
    "sed 9q `which $0`",
    'sed 9q "$(command -v "$0")"',
    'sed 9q < "$0"',
    '< "$0" head',
    'while read -r line; do\n  echo "$line"\ndone < "$0"',
    'mapfile -t lines <"$0"',
    'text=$(<"$0")',
    'exec 3< "$0"',
    'dd if="$0" bs=1 skip=400',
    'self=$0\nsed 9q "$self"',
    'local -r a="$(realpath "$0")"\nb=${a}\nexport c="$b"\nsed 9q "$c"',
    ': "${self:=$0}"\nsed 9q "$self"',
    'printf -v self %s "$0"\nsed 9q "$self"',
    'read -r self <<< "$0"\nsed 9q "$self"',
    'files=("$0" other)\ngrep -h "^#" "${files[@]}"',
    'for file in "$0" other; do\n  head "$file"\ndone',
    'show() {\n  head "$1"\n}\nshow "$0"',
    'function show {\n  local file=$2\n  head "$file"\n}\nouter() { show x "$@"; }\nouter "$0"',
    'own() {\n  realpath "$0"\n}\nhead "$(own)"',
    'set -- "$0"\nhead "$1"',
    'echo "$0" | xargs head',
    'head "$(dirname "$0")/$(basename "$0")"',
    'dir=$(dirname "$0")\nme=${0##*/}\nhead "$dir/$me"',
    'me=$(basename "$0" .sh)\nhead "$here/$me.sh"',
    'self="$(cd "$(dirname "$0")" && pwd)/${0##*/}"\nprint_help_of "$self"',
    'top=$(cd "$(dirname "$0")"; pwd)\nme=${0##*/}\nshdoc "$top/$me"',
    'BASE=${0%/*}\nself="${BASE}/$(basename "$0")"\nprint_help_of "$self"',
    'sed 9q "$ZSH_ARGZERO"',
    'cd "${0%/*}"\ngrep "^##" "${0##*/}"',
    "sed -n 2,4p tool.sh",
    "sed -n 2,4p './tool.sh'",
    'grep -e"^#" tool.sh',
    'head "$root/bin/tool.sh"',
    '"${SED:-sed}" 9q tool.sh',
    "head /proc/$$/fd/255",
    'command /usr/bin/sed 9q "$0"',
    'exec sed -n 2,4p "$0"',
    'exec tclsh "$0" "$@"',
    'LC_ALL=C sed \\\n  -n 2,4p \\\n  "$0"',
    'eval "$(argc --argc-eval "$0" "$@")"',
    'eval "sed 9q $0"',
    'eval "head \\"$0\\" | cat"',
    "trap 'sed 9q \"$0\"' EXIT",
    'sh -c \'head "$1"\' sh "$0"',
    'help="sed 9q $0"\n$help',
    "python3 -c \"print(open('$0').read())\"",
    'awk "BEGIN { while (getline < \\"$0\\") print }"',
    'cat <<END\nUsage:\n$(grep "^#/" "$0")\nEND',
    "cat <<-END\n\t`sed 9q $0`\n\tEND",
    'echo "Usage: $(sed -n 2p "$0")"',
    '[ "$1" = -h ] && { head "$0"; exit; }',
    'case $1 in\n  -h) head "$0" ;;\nesac',
    'if [[ -n $(grep "^#" "$0") ]]; then :; fi',
    'diff <(head "$0") other',
    "sed '1,/^DATA$/d' \"$0\" | base64 -d | tar xz",
    'start=$((LINENO + 2))\ntail -n +$start "$file"',
    'sed -n "${LINENO}p" "$file"',
    'from=$LINENO\nto=$(( from + 3 ))\nsed -n "1,${to}p" "$file"',
]
OTHER_SHELL = [
    'cd "$(dirname "$0")"',
    'here=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" &>/dev/null && pwd)\ncat "$here/VERSION"',
    'self=$(readlink -f "$0")\n. "${self%/*}/lib.sh"\ncat "$(dirname "$self")/notes"',
    'dir=${0%/*}\nmake -C "$dir"',
    'dir=$(echo "$0" | sed "s,/[^/]*$,,")\ncat "$dir/notes"',
    'dir=$(realpath "$0" | xargs dirname)\nmake -C "$dir"',
    'me=$(basename "$0")\nlogger -t "$me" started\nnotify "$me"\nps ax | grep "$me"',
    'echo "Usage: ${0##*/} FILE" >&2',
    'echo "Usage: cat FILE | $0 < input"',
    "printf 'Usage: %s FILE\\n' \"$0\" | fold",
    "cat <<END\nUsage: $0 FILE\n  sort list | $0 -\n  or tool.sh FILE\nEND",
    'complain "$0: no such file"',
    'say() {\n  echo "$1" >&2\n}\nsay "$0"',
    ': "${1:?usage: $0 FILE}"',
    "if [[ $BASH_SOURCE == $0 ]]; then main; fi",
    '[ "${BASH_SOURCE[0]}" = "$0" ] && main',
    "case $0 in\n  *-x) main ;;\nesac",
    "awk '{ print $0 }' list",
    "awk '\n  /x/ { cat = $0 }\n  length < $0\n' list",
    "program='{ print $0 }'\nawk \"$program\" list",
    'awk "{ print \\$0 }" list',
    'echo >&2 Usage: "$0" FILE',
    'path=$0\nhome=${path%"${path##*/}"}\nmake -C "$home"',
    "eval 'sed " + '"a" ' * 60 + "; echo $0'",
    'exec "$0" "$@"',
    'exec sudo -u root -- "$0" "$@"',
    'exec bash "$0" "$@"',
    'exec "$BASH" "$0" "$@"',
    '"$0" stop | tail -n 1',
    'tail "$0.log"',
    'options=$(getopt -n "$0" -o h -- "$@")',
    "trap 'echo \"failed at line $LINENO\"' ERR",
    'echo "${BASH_SOURCE[0]}:$LINENO" | tee log',
    '# sed -n 2p "$0"\nmain # or head $0',
    "cat other-tool.sh tool.sh.conf",
]
READING = [
    ("py", "print(open(__file__).read())"),
    ("py", "with open(\n    os.path.abspath(__file__), encoding='utf-8'\n) as file:\n    pass"),
    ("py", "text = pathlib.Path(__file__).resolve().read_text()"),
    ("py", "HERE: Path = Path(__file__)\nSELF = HERE.resolve()\ntext = SELF.read_text()"),
    ("py", "text = open(sys.argv[0]).read()"),
    ("py", "text = open('tool.py').read()"),
    ("py", "text = linecache.getline(__file__, 3)"),
    ("py", "text = inspect.getsource(sys.modules[__name__])"),
    ("rb", "puts File.read(__FILE__)"),
    ("rb", "puts File.readlines(File.expand_path($0))[1]"),
    ("rb", "own = __FILE__\nIO.foreach own do |line| puts line end"),
    ("rb", "DATA.rewind"),
    ("js", "console.log(fs.readFileSync(__filename, 'utf8'));"),
    ("mjs", "const own = fileURLToPath(import.meta.url);\nconsole.log(await readFile(own));"),
    ("ts", "console.log(readFileSync(new URL(import.meta.url)));"),
    ("php", "<?php\necho file(__FILE__)[2];"),
    ("php", "<?php\n$own = realpath(__FILE__);\n$data = fopen($own, 'r');"),
    ("c", 'int main(void) {\n  return !fopen(__FILE__, "r");\n}'),
    ("rs", 'const TEXT: &str = include_str!("tool.rs");'),
]
OTHER = [
    ("py", "text = (Path(__file__).parent / 'notes').read_text()"),
    ("py", "text = Path(__file__).with_name('notes').read_text()"),
    ("py", "here = os.path.dirname(__file__)\ntext = open(os.path.join(here, 'notes')).read()"),
    ("py", "text = open(other.__file__).read() + open(__file__ + '.txt').read()"),
    ("py", "# open(__file__)\nprint(__file__)"),
    ("rb", "main if __FILE__ == $0\nputs File.read(File.expand_path('../notes', __FILE__))"),
    ("js", "console.log(readFileSync(path.join(path.dirname(__filename), 'notes')));"),
    ("mjs", "console.log(readFileSync(new URL('notes', import.meta.url)));"),
    ("php", "<?php\necho file(dirname(__FILE__) . '/notes')[0];"),
]


def is_marked(project, extension, code):
    name, text = f"tool.{extension}", f"{code}\n".encode()
    project.write(name, text)
    [report] = itemise.update(name, cache=False).files
    assert report.status == "changed", report
    assert project.rows(name)
    marked = project.bytes(name) != text
    assert marked != any("may read its own text" in message.text for message in report.messages)
    return marked


@pytest.mark.parametrize("code", READING_SHELL)
def test_a_shell_script_that_reads_itself_gets_no_markers(project, code):
    assert not is_marked(project, "sh", f"#!/bin/bash\nmain() {{\n  :\n}}\n{code}")


@pytest.mark.parametrize("code", OTHER_SHELL)
def test_a_shell_script_that_only_mentions_itself_is_marked(project, code):
    assert is_marked(project, "sh", f"#!/bin/bash\nmain() {{\n  :\n}}\n{code}")


@pytest.mark.parametrize(("extension", "code"), READING)
def test_a_program_that_opens_its_own_file_gets_no_markers(project, extension, code):
    assert not is_marked(project, extension, code)


@pytest.mark.parametrize(("extension", "code"), OTHER)
def test_a_program_that_opens_a_file_beside_it_is_marked(project, extension, code):
    assert is_marked(project, extension, code)
