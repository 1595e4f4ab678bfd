import java.io.File;
import java.io.FileOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IBundleCoverage;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.data.SessionInfoStore;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.LoggerRuntime;
import org.jacoco.core.runtime.RuntimeData;
import org.jacoco.report.IReportGroupVisitor;
import org.jacoco.report.IReportVisitor;
import org.jacoco.report.xml.XMLFormatter;

/**
 * Runs a class's main method under JaCoCo, and writes JaCoCo's own XML report.
 *
 * <p>The arguments are the report's path, the class to run, and for each module its name and its folder of classes.
 * With several modules, the report is an aggregate one with a group for each.
 */
public class Jacoco {
    public static void main(String[] arguments) throws Exception {
        SessionInfoStore sessions = new SessionInfoStore();
        List<IBundleCoverage> bundles = new ArrayList<>();
        for (int index = 2; index < arguments.length; index += 2) {
            Path classes = Path.of(arguments[index + 1]);
            ExecutionDataStore executed = new ExecutionDataStore();
            run(arguments[1], classes).collect(executed, sessions, false);
            CoverageBuilder builder = new CoverageBuilder();
            new Analyzer(executed, builder).analyzeAll(classes.toFile());
            bundles.add(builder.getBundle(arguments[index]));
        }
        IReportVisitor report = new XMLFormatter().createVisitor(new FileOutputStream(new File(arguments[0])));
        report.visitInfo(sessions.getInfos(), List.of());
        IReportGroupVisitor parent = bundles.size() > 1 ? report.visitGroup("all") : report;
        for (IBundleCoverage bundle : bundles) {
            parent.visitBundle(bundle, null);
        }
        report.visitEnd();
    }

    private static RuntimeData run(String mainClass, Path classes) throws Exception {
        LoggerRuntime runtime = new LoggerRuntime();
        RuntimeData data = new RuntimeData();
        runtime.startup(data);
        ClassLoader loader = new ClassLoader() {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                try {
                    byte[] plain = Files.readAllBytes(classes.resolve(name.replace('.', '/') + ".class"));
                    byte[] instrumented = new Instrumenter(runtime).instrument(plain, name);
                    return defineClass(name, instrumented, 0, instrumented.length);
                } catch (java.io.IOException error) {
                    throw new ClassNotFoundException(name, error);
                }
            }
        };
        loader.loadClass(mainClass).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        runtime.shutdown();
        return data;
    }
}
