import com.sun.source.util.JavacTask;
import javax.tools.ToolProvider;

/** Prints a digest of each file's syntax tree and Javadoc, as javac parses it. */
class Trees {
    public static void main(String[] paths) throws Exception {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, null);
        for (var path : paths) {
            var source = files.getJavaFileObjects(path);
            var task = (JavacTask) compiler.getTask(null, files, null, null, null, source);
            System.out.println(task.parse().iterator().next().toString().hashCode());
        }
    }
}
