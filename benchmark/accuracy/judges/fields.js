// Prints, for each site in the TypeScript files under the current folder, the fields that the compiler says it means.
//
// A field is a property of a class, an interface or an object type, a parameter property, or an enum member. A property
// that is declared as a function is not one. The project's dependencies and its tsconfig.json are not read.

const path = require("path");
const ts = require("typescript");

const files = ts.sys.readDirectory(process.cwd(), [".ts", ".tsx"], ["**/node_modules"]);
const own = new Set(files);
const program = ts.createProgram(files, {
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  types: [],
});
const checker = program.getTypeChecker();

function place(node) {
  const file = node.getSourceFile();
  const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  return `${path.relative(".", file.fileName).replaceAll(path.sep, "/")}\t${line}`;
}

function isFunction(value) {
  while (value && (ts.isParenthesizedExpression(value) || ts.isAsExpression(value))) value = value.expression;
  return value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value));
}

function isField(node) {
  if (!own.has(node.getSourceFile().fileName)) return false;
  if (ts.isPropertyDeclaration(node)) return !isFunction(node.initializer);
  if (ts.isPropertySignature(node)) return !(node.type && ts.isFunctionTypeNode(node.type));
  return ts.isEnumMember(node) || ts.isParameterPropertyDeclaration(node, node.parent);
}

// Returns the name of a site and the type in which it is looked up. A key that nothing expects has no such type.
function siteOf(node) {
  const typeOf = (part) => checker.getTypeAtLocation(part);
  if (ts.isPropertyAccessExpression(node)) return [node.name, typeOf(node.expression)];
  if (ts.isQualifiedName(node)) return [node.right, undefined];
  if (ts.isElementAccessExpression(node) && ts.isStringLiteral(node.argumentExpression)) {
    return [node.argumentExpression, typeOf(node.expression)];
  }
  if (ts.isIndexedAccessTypeNode(node) && ts.isLiteralTypeNode(node.indexType)) {
    return [node.indexType.literal, typeOf(node.objectType)];
  }
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken) {
    return [node.propertyName ?? node.name, typeOf(node.parent)];
  }
  if (ts.isJsxAttribute(node) || (node.name && ts.isObjectLiteralExpression(node.parent))) {
    const isPattern = ts.isAssignmentTarget(node.parent);
    return [node.name, isPattern ? checker.getTypeOfAssignmentPattern(node.parent) : checker.getContextualType(node.parent)];
  }
  return [];
}

function symbolsOf(node, name, type) {
  if (ts.isPropertyAccessExpression(node) || ts.isQualifiedName(node)) return [checker.getSymbolAtLocation(name)];
  if (!type) return [];
  const choices = type.isUnion() ? type.types : [type];
  return choices.map((choice) => checker.getPropertyOfType(checker.getApparentType(choice), name.text));
}

function visit(node) {
  const [name, type] = siteOf(node);
  const isUntyped = type && type.flags & ts.TypeFlags.Any;
  if (name?.text && !/["\t\r\n]/.test(name.text) && !isUntyped) {
    const symbols = symbolsOf(node, name, type).filter(Boolean);
    const roots = symbols.flatMap((symbol) => checker.getRootSymbols(symbol));
    const fields = roots.flatMap((symbol) => symbol.declarations ?? []).filter(isField);
    const targets = fields.length ? fields.map((field) => place(field.name)) : ["-\t0"];
    for (const target of targets) console.log(`${place(name)}\t${name.text}\t${target}`);
  }
  ts.forEachChild(node, visit);
}

for (const file of files) ts.forEachChild(program.getSourceFile(file), visit);
