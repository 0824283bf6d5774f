// Prints a digest of each file's syntax tree, without comments and positions, as Flow parses it.
const { createHash } = require("crypto");
const { readFileSync } = require("fs");
const [parser, ...files] = process.argv.slice(2);
const flow = require(parser);
const LEFT_OUT = /^(loc|range|comments|\w+Comments)$/;

for (const file of files) {
  const options = { enums: true, components: true, esproposal_decorators: true };
  const tree = flow.parse(readFileSync(file, "utf8"), options);
  const text = JSON.stringify(tree, (key, value) =>
    LEFT_OUT.test(key) ? undefined : typeof value === "bigint" ? String(value) : value,
  );
  console.log(tree.errors.length ? "invalid" : createHash("sha256").update(text).digest("hex"));
}
