// The recorder for CommonJS. Node has no hook for calls, so each named function is rewritten as it is loaded, to begin
// by looking at its caller. No line moves.

const fs = require("fs");
const Module = require("module");
const path = require("path");
const acorn = require(process.env.RECORD_ACORN);

const { RECORD_ROOT, RECORD_SOURCE, RECORD_OUTPUT } = process.env;
const { appendFileSync } = fs; // Tests may replace it.
const rewritten = new Map();
const seen = new Set();

const compile = Module.prototype._compile;
Module.prototype._compile = function (text, file, ...rest) {
  if (file.startsWith(path.join(RECORD_SOURCE, path.sep)) && !file.includes("node_modules")) {
    text = instrument(text, file);
    rewritten.set(file, text.split("\n"));
  }
  return compile.call(this, text, file, ...rest);
};

function instrument(text, file) {
  const options = { ecmaVersion: "latest", locations: true, allowReturnOutsideFunction: true };
  const insertions = [];
  for (const [name, { body }] of namedFunctions(acorn.parse(text, options))) {
    const probe = `__recordCall(${JSON.stringify(name.name)},${JSON.stringify(file)},${name.loc.start.line})`;
    if (body.type === "BlockStatement") {
      // "use strict" must stay first.
      insertions.push([body.body.findLast((each) => each.directive)?.end ?? body.start + 1, `;${probe};`]);
    } else {
      insertions.push([body.start, `(${probe},`], [body.end, ")"]);
    }
  }
  for (const [at, code] of insertions.sort((a, b) => b[0] - a[0])) text = text.slice(0, at) + code + text.slice(at);
  return text;
}

// Yields each function with the identifier that names it: its own, or that of the key or variable which holds it.
function* namedFunctions(node) {
  for (const child of Object.values(node).flat()) {
    if (!child?.type) continue;
    if (child.type.includes("Function")) {
      const name = child.id ?? node.key ?? node.id ?? node.left?.property ?? node.left;
      if (name?.name) yield [name, child];
    }
    yield* namedFunctions(child);
  }
}

globalThis.__recordCall = (name, file, line) => {
  const caller = stack()[3];
  const lines = rewritten.get(caller?.getFileName());
  if (!lines) return;
  // V8 places a call at the name of what is called.
  const written = lines[caller.getLineNumber() - 1].slice(caller.getColumnNumber() - 1);
  if (/^#?([\w$]+)(\?\.)?\(/.exec(written)?.[1] !== name) return;
  const row = [relative(caller.getFileName()), caller.getLineNumber(), name, relative(file), line].join("\t");
  if (!seen.has(row)) appendFileSync(RECORD_OUTPUT, row + "\n");
  seen.add(row);
};

function stack() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 4 });
  const frames = new Error().stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return frames;
}

function relative(file) {
  return path.relative(RECORD_ROOT, file).replaceAll(path.sep, "/");
}
