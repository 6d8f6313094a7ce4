//! An upcall of `java.lang.foreign` that cannot run ends the process with its cause, and is not called a VM bug.

use minijvm_testkit::{Run, Sources, jdks, minijvm_on};

const UPCALLS: &str = r#"
    import static java.lang.foreign.ValueLayout.*;

    import java.lang.foreign.*;
    import java.lang.invoke.*;
    import java.nio.file.*;

    public class Main {
        static final Linker LINKER = Linker.nativeLinker();

        public static void main(String[] args) throws Throwable {
            Arena arena = Arena.ofShared();
            FunctionDescriptor type = FunctionDescriptor.ofVoid();
            MemorySegment stub = LINKER.upcallStub(MethodHandles.empty(type.toMethodType()), type, arena);
            MemorySegment address = MemorySegment.ofAddress(stub.address());
            switch (args[0]) {
                case "closed" -> {
                    arena.close();
                    LINKER.downcallHandle(address, type).invoke();
                }
                case "critical" -> LINKER.downcallHandle(address, type, Linker.Option.critical(false)).invoke();
                case "no memory" -> {
                    // Leaves room for a C thread's stack, but not for a Java stack of the size that -Xss gives.
                    long pages = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[0]);
                    long limit = pages * 4096 + (256 << 20);
                    int addressSpace = 9;
                    c("setrlimit", JAVA_INT, ADDRESS).invoke(addressSpace, arena.allocateFrom(JAVA_LONG, limit, limit));
                    MemorySegment thread = arena.allocate(JAVA_LONG), none = MemorySegment.NULL;
                    c("pthread_create", ADDRESS, ADDRESS, ADDRESS, ADDRESS).invoke(thread, none, address, none);
                    c("pthread_join", JAVA_LONG, ADDRESS).invoke(thread.get(JAVA_LONG, 0), none);
                }
            }
        }

        static MethodHandle c(String name, MemoryLayout... parameters) {
            MemorySegment function = LINKER.defaultLookup().findOrThrow(name);
            return LINKER.downcallHandle(function, FunctionDescriptor.of(JAVA_INT, parameters));
        }
    }"#;

#[test]
fn an_upcall_that_cannot_run_names_the_cause() {
    const SIGABRT: i32 = 6;
    let causes = [
        ("closed", "C code called an upcall stub after its arena was closed\n\tat Main.main(Main.java:"),
        ("critical", "C code called an upcall stub from a critical function"),
        ("no memory", "out of memory: cannot make a Java thread for the C thread"),
    ];
    for jdk in jdks().iter().filter(|jdk| jdk.version >= 25) {
        let main = Sources::new([("Main.java", UPCALLS)]).release(25).compile().join("Main.class");
        for (case, cause) in causes {
            let outcome =
                minijvm_on(jdk).args(["-Xss512m", "--enable-native-access=ALL-UNNAMED"]).arg(&main).arg(case).run();
            assert_eq!(outcome.code, -SIGABRT, "{outcome}");
            assert!(outcome.stderr.starts_with(&format!("minijvm: {cause}")), "{outcome}");
        }
    }
}
