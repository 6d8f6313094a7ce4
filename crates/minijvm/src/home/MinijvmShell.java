import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectOutput;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import jdk.jshell.execution.RemoteExecutionControl;
import jdk.jshell.execution.StreamingExecutionControl;
import jdk.jshell.execution.Util;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;
import jdk.jshell.tool.JavaShellToolBuilder;

/**
 * A home's jshell. The JDK's starts the VM for the snippets under the debugger interface, which minijvm lacks. This one
 * starts it as a plain process.
 */
public class MinijvmShell implements ExecutionControlProvider {
    private static final Path HOME = Path.of(System.getProperty("java.home"));

    public static void main(String[] args) throws Exception {
        // jshell finds this class as a service, through the folder that holds this file.
        URL[] folder = {HOME.resolve("lib/minijvm").toUri().toURL()};
        Thread.currentThread().setContextClassLoader(new URLClassLoader(folder, MinijvmShell.class.getClassLoader()));
        List<String> words = new ArrayList<>(Arrays.asList(args));
        if (words.stream().noneMatch(word -> word.matches("--?execution(=.*)?"))) {
            words.add(0, "--execution=minijvm");
        }
        System.exit(JavaShellToolBuilder.builder().start(words.toArray(String[]::new)));
    }

    @Override
    public String name() {
        return "minijvm";
    }

    @Override
    public ExecutionControl generate(ExecutionEnv env, Map<String, String> parameters) throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            List<String> command = new ArrayList<>(List.of(HOME.resolve("bin/java").toString()));
            command.addAll(env.extraRemoteVMOptions());
            command.addAll(List.of(RemoteExecutionControl.class.getName(), "" + listener.getLocalPort()));
            Process vm = new ProcessBuilder(command).inheritIO().redirectInput(ProcessBuilder.Redirect.PIPE).start();
            Socket socket = connection(listener, vm);
            return Util.remoteInputOutput(
                    socket.getInputStream(),
                    socket.getOutputStream(),
                    Map.of("out", env.userOut(), "err", env.userErr()),
                    Map.of("in", env.userIn()),
                    (answers, commands) -> new Engine(vm, commands, answers));
        }
    }

    private static Socket connection(ServerSocket listener, Process vm) throws IOException {
        listener.setSoTimeout(100);
        while (vm.isAlive()) {
            try {
                return listener.accept();
            } catch (SocketTimeoutException stillStarting) {
                // Look again whether it has failed.
            }
        }
        throw new IOException("the VM for the snippets ended with code " + vm.exitValue());
    }

    private static class Engine extends StreamingExecutionControl {
        private final Process vm;

        Engine(Process vm, ObjectOutput commands, ObjectInput answers) {
            super(commands, answers);
            this.vm = vm;
        }

        /** jshell then loads the snippet as a new class. */
        @Override
        public void redefine(ClassBytecodes[] classes) throws NotImplementedException {
            throw new NotImplementedException("only a debugger redefines snippets");
        }

        /** Only a debugger can stop one thread, so Ctrl-C ends the VM, and jshell starts another. */
        @Override
        public void stop() {
            vm.destroyForcibly();
        }

        @Override
        public void close() {
            super.close();
            vm.destroyForcibly();
        }
    }
}
