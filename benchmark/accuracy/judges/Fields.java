// Prints, for each name of a variable in the Java files under the current folder, the field that javac says it means.
//
// Enum constants are fields. Imports are not uses. A folder with a module-info.java must be named for its module.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.ToolProvider;

public class Fields extends TreePathScanner<Void, Void> {
    record Use(String site, Element variable) {}

    static final Path ROOT = Path.of("").toAbsolutePath();

    final Trees trees;
    final Map<Element, String> declarations = new HashMap<>();
    final List<Use> uses = new ArrayList<>();
    CompilationUnitTree file;
    String text;

    Fields(Trees trees) {
        this.trees = trees;
    }

    public static void main(String[] arguments) throws Exception {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var manager = compiler.getStandardFileManager(null, null, null);
        var paths = Files.walk(ROOT).filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java"));
        var options = new ArrayList<>(List.of("-proc:none"));
        if (Files.exists(ROOT.resolve("module-info.java"))) {
            options.addAll(List.of("--patch-module", ROOT.getFileName() + "=" + ROOT));
        }
        var task = (JavacTask) compiler.getTask(null, manager, null, options, null, manager.getJavaFileObjectsFromPaths(paths.toList()));
        var files = task.parse();
        task.analyze();

        var scanner = new Fields(Trees.instance(task));
        for (var file : files) {
            scanner.file = file;
            scanner.text = file.getSourceFile().getCharContent(true).toString();
            scanner.scan(file, null);
        }
        for (var use : scanner.uses) {
            var target = scanner.declarations.getOrDefault(use.variable, "-\t0");
            System.out.println(use.site + "\t" + use.variable.getSimpleName() + "\t" + target);
        }
    }

    @Override
    public Void visitImport(ImportTree node, Void unused) {
        return null;
    }

    @Override
    public Void visitVariable(VariableTree node, Void unused) {
        var variable = trees.getElement(getCurrentPath());
        if (variable != null && variable.getKind().isField()) {
            // javac gives no position for the name. It follows the type, which an enum constant does not write.
            long from = Math.max(trees.getSourcePositions().getStartPosition(file, node), end(node.getType()));
            declarations.put(variable, place(text.indexOf(node.getName().toString(), (int) from)));
        }
        return super.visitVariable(node, unused);
    }

    @Override
    public Void visitIdentifier(IdentifierTree node, Void unused) {
        noteUse(node);
        return null;
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree node, Void unused) {
        noteUse(node);
        return super.visitMemberSelect(node, unused);
    }

    void noteUse(Tree node) {
        // What the compiler generates has no end.
        if (trees.getElement(getCurrentPath()) instanceof VariableElement variable && end(node) > 0) {
            uses.add(new Use(place(end(node) - 1), variable));
        }
    }

    long end(Tree node) {
        return trees.getSourcePositions().getEndPosition(file, node);
    }

    String place(long offset) {
        var path = ROOT.relativize(Path.of(file.getSourceFile().toUri())).toString().replace('\\', '/');
        return path + "\t" + file.getLineMap().getLineNumber(offset);
    }
}
