// Prints what each file means to its own tools, with no comments.
// Usage: NODE_PATH=tests/node/node_modules node data.cjs FILE...
const read = (path) => require("fs").readFileSync(path, "utf8");
const css = (text, syntax) =>
  require("sass").compileString(text, { syntax, style: "compressed", logger: {} }).css;

function vue(path) {
  const sfc = require("vue/compiler-sfc");
  const ts = require("typescript");
  const { descriptor } = sfc.parse(read(path));
  const source = descriptor.template?.content ?? "";
  const compilerOptions = { comments: false, removeComments: true, target: "esnext" };
  return [
    sfc.compileTemplate({ source, id: "x", filename: path, compilerOptions }).code,
    ...[descriptor.script, descriptor.scriptSetup].map((script) =>
      ts.transpile(script?.content ?? "", compilerOptions),
    ),
    ...descriptor.styles.map((style) => css(style.content, "scss")),
  ];
}

const yaml = (path) =>
  require("yaml")
    .parseAllDocuments(read(path))
    .map((document) => document.toJS());
const readers = {
  css: (path) => css(read(path), "css"),
  toml: (path) => require("smol-toml").parse(read(path)),
  vue,
  yaml,
  yml: yaml,
};

for (const path of process.argv.slice(2)) {
  try {
    console.log(JSON.stringify(readers[path.split(".").pop()](path)));
  } catch {
    console.log("");
  }
}
