// Prints the named multi-line functions of a file as the TypeScript compiler sees them.
// Usage: node named_functions.cjs TYPESCRIPT_PACKAGE FILE
const ts = require(process.argv[2]);
const text = require("fs").readFileSync(process.argv[3], "utf8");
const file = ts.createSourceFile(process.argv[3], text, ts.ScriptTarget.Latest, true);
const line = (offset) => file.getLineAndCharacterOfPosition(offset).line + 1;
const found = [];

function visit(node) {
  if (ts.isFunctionLike(node) && node.body) {
    const name = ts.getNameOfDeclaration(node);
    const [start, end] = [line(node.getStart()), line(node.end)];
    if (name && end > start) found.push({ name: name.getText(), start, end });
  }
  ts.forEachChild(node, visit);
}

visit(file);
console.log(JSON.stringify(found));
