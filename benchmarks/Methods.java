import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.List;
import javax.tools.*;

/** Prints path, name, first and last line of each unit that javac's parser finds in the files listed on stdin. */
class Methods {
    public static void main(String[] arguments) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
        for (String path : new String(System.in.readAllBytes()).split("\n")) {
            var options = List.of("-proc:none", "--enable-preview", "--release", "" + Runtime.version().feature());
            var task = (JavacTask) compiler.getTask(null, files, problem -> {}, options, null, files.getJavaFileObjects(path));
            for (CompilationUnitTree file : task.parse()) {
                list(path, file, Trees.instance(task).getSourcePositions());
            }
        }
    }

    static void list(String path, CompilationUnitTree file, SourcePositions positions) {
        new TreeScanner<Void, String>() {
            @Override
            public Void visitClass(ClassTree type, String outer) {
                return scan(type.getMembers(), type.getSimpleName().toString());
            }

            @Override
            public Void visitMethod(MethodTree method, String type) {
                return print(method, method.getName().contentEquals("<init>") ? type : method.getName().toString());
            }

            @Override
            public Void visitLambdaExpression(LambdaExpressionTree lambda, String type) {
                return scan(lambda.getBody(), null);
            }

            @Override
            public Void visitSwitchExpression(SwitchExpressionTree choice, String type) {
                return super.visitSwitchExpression(choice, null);
            }

            @Override
            public Void visitBlock(BlockTree block, String type) {
                // Outside any method, a block is an initializer unless it is in an expression.
                return type == null ? super.visitBlock(block, null) : print(block, block.isStatic() ? "<static initializer>" : "<initializer>");
            }

            Void print(Tree unit, String name) {
                long first = file.getLineMap().getLineNumber(positions.getStartPosition(file, unit));
                long last = file.getLineMap().getLineNumber(positions.getEndPosition(file, unit) - 1);
                System.out.println(path + "\t" + name + "\t" + first + "\t" + last);
                return null;
            }
        }.scan(file, null);
    }
}
