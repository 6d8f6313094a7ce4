//! What `java.lang.management` does that differs from HotSpot's output or threads, and so suits no fixture.

use minijvm_testkit::{Run, compile, minijvm};

#[test]
fn a_program_turns_verbose_output_on_and_off() {
    let classes = compile(
        "import java.lang.management.*; class Loud {} class Quiet {}
        public class Main { public static void main(String[] x) {
            MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
            ClassLoadingMXBean loading = ManagementFactory.getClassLoadingMXBean();
            memory.setVerbose(true); loading.setVerbose(true); new Loud(); System.gc();
            System.out.println(memory.isVerbose() && loading.isVerbose());
            memory.setVerbose(false); loading.setVerbose(false); new Quiet(); System.gc(); } }",
    );
    let output = minijvm().current_dir(&classes).arg("Main").succeed();
    let counts = ["Loud source: ", "Quiet", "Pause Full", "\ntrue\n"].map(|text| output.matches(text).count());
    assert_eq!(counts, [1, 0, 1, 1], "{output}");
}

#[test]
fn the_notification_thread_starts_once_and_on_demand() {
    let classes = compile(
        r#"import java.lang.management.*;
        public class Main {
            static void count() {
                var threads = Thread.getAllStackTraces().keySet().stream();
                System.out.print(threads.filter(thread -> thread.getName().equals("Notification Thread")).count());
            }
            public static void main(String[] x) {
                var pools = ManagementFactory.getMemoryPoolMXBeans();
                pools.forEach(MemoryPoolMXBean::getUsage);
                count();
                for (var pool : pools) if (pool.isUsageThresholdSupported()) pool.setUsageThreshold(1);
                count();
            }
        }"#,
    );
    assert_eq!(minijvm().current_dir(&classes).arg("Main").succeed(), "01");
}
