// Prints where the TypeScript compiler sends the calls of some TypeScript or JavaScript files, as
// the JSON that `_calls.py` describes.
// Usage: node calls.cjs TYPESCRIPT_PACKAGE FILE...   (in the project's root)
const ts = require(process.argv[2]);
const { relative } = require("path");

const files = process.argv.slice(3);
const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const program = ts.createProgram(files, {
  strict: true,
  ...ts.parseJsonConfigFileContent(config ?? {}, ts.sys, process.cwd()).options,
  allowJs: true,
  jsx: ts.JsxEmit.Preserve,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  target: ts.ScriptTarget.ESNext,
  types: [],
});
const checker = program.getTypeChecker();
const sources = new Set(files.map((file) => program.getSourceFile(file)));
const definitions = new Map(); // from a function or class to its record
const calls = [];
const unjudged = [];

const pathOf = (node) => relative(".", node.getSourceFile().fileName);
const lineOf = (node, offset = node.getStart()) =>
  node.getSourceFile().getLineAndCharacterOfPosition(offset).line + 1;
const unwrapped = (node) => node && ts.skipOuterExpressions(node);

// The name by which others know a function or class: what it is assigned to, or else its own.
function nameOf(node) {
  let holder = node.parent;
  while (ts.isOuterExpression(holder)) holder = holder.parent;
  if (ts.isAssignmentExpression(holder, true)) {
    const whole = holder.left.getText() === "module.exports";
    return (whole && node.name) || (holder.left.name ?? holder.left);
  }
  if (unwrapped(holder.initializer) === node) return holder.name;
  if (ts.isConstructorDeclaration(node)) return node.getFirstToken();
  return node.name ?? (ts.isExpression(node) && !ts.isExportAssignment(holder) ? null : node);
}

// What is defined inside a function counts as part of that function.
function collectDefinitions(node) {
  const isClass = ts.isClassLike(node);
  const named = (isClass || (ts.isFunctionLike(node) && node.body)) && nameOf(node);
  if (named) {
    const kind = isClass ? "class" : ts.isAccessor(node) ? "property" : "function";
    const name = ts.isConstructorDeclaration(node) ? "constructor" : (named.text ?? "default");
    const overloads = (node.symbol?.declarations ?? []).filter(
      (other) => other.kind === node.kind && other.parent === node.parent && !other.body,
    );
    const start = Math.min(...[named, node, ...overloads].map((part) => lineOf(part)));
    definitions.set(node, [pathOf(node), lineOf(named), name, kind, start, lineOf(node, node.end)]);
  }
  if (!ts.isFunctionLike(node)) ts.forEachChild(node, collectDefinitions);
}

// The value in `name = value`, `name: value` or `exports.name = value`.
function valueOf(declaration) {
  const assignment = ts.isAccessExpression(declaration) ? declaration.parent : declaration;
  return unwrapped(ts.isBinaryExpression(assignment) ? assignment.right : declaration.initializer);
}

// CommonJS passes a function on as a value, in `module.exports = { parse }` or in
// `const { parse } = require("./parser")`. There the function's type says where it was written.
function declarationsOf(name) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol?.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declared = (symbol?.declarations ?? []).map((declaration) =>
    definitions.has(valueOf(declaration)) ? valueOf(declaration) : declaration,
  );
  if (!ts.isInJSFile(name) || declared.some((node) => definitions.has(node))) return declared;
  const typed = checker.getTypeAtLocation(name).symbol?.declarations ?? [];
  return typed.some((node) => definitions.has(node)) ? typed : declared;
}

function judgeCall(callee) {
  const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  if (!ts.isMemberName(name)) return;
  const site = [pathOf(name), lineOf(name)];
  const declared = declarationsOf(name);
  const targets = declared
    .map((node) => definitions.get(node))
    .filter((record) => record && record[3] !== "property");
  for (const record of targets) calls.push([...site, ...record.slice(0, 3)]);
  // A member that is only a signature or a value may hold any function of that name.
  const open = declared.some(
    (node) => sources.has(node.getSourceFile()) && (name !== callee || pathOf(node) !== site[0]),
  );
  if (!targets.length && (open || !declared.length)) unjudged.push([...site, name.text]);
}

function judgeCalls(node) {
  if (ts.isCallOrNewExpression(node)) judgeCall(unwrapped(node.expression));
  ts.forEachChild(node, judgeCalls);
}

sources.forEach(collectDefinitions);
sources.forEach(judgeCalls);
console.log(JSON.stringify({ files, definitions: [...definitions.values()], calls, unjudged }));
