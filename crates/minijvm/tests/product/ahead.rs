//! What the spare processor gets ready must change nothing but the time.

use std::collections::BTreeSet;

use minijvm_testkit::{Run, compile, jdks, minijvm_on, minijvm_on_one_processor};

/// Threads start on libraries that have forecasts all at once, so they race each other and the spare thread.
const RUSH: &str = r#"import java.util.*;
import java.util.concurrent.Callable;
public class Main {
    @Deprecated
    public static void main(String[] args) throws Exception {
        List<Callable<Object>> uses = List.of(
            () -> "a12b".replaceAll("\\d+", "-"),
            () -> String.format("%s %d", "n", 7),
            () -> List.of(1, 2, 3).stream().filter(n -> n > 1).map(n -> n * 2).toList(),
            () -> java.time.LocalDate.of(2000, 1, 2).format(java.time.format.DateTimeFormatter.ISO_DATE),
            () -> java.security.MessageDigest.getInstance("SHA-1").digest()[0],
            () -> Main.class.getMethod("main", String[].class).getAnnotations().length);
        int count = uses.size() * Integer.parseInt(args[0]);
        Object[] results = new Object[count];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int n = i;
            threads.add(new Thread(() -> {
                try { results[n] = uses.get(n % uses.size()).call(); } catch (Exception e) { results[n] = e; }
            }));
        }
        for (Thread thread : threads) if (count > uses.size()) thread.start(); else thread.run();
        for (Thread thread : threads) thread.join();
        System.out.println(new LinkedHashSet<>(Arrays.asList(results)));
    }
}"#;

#[test]
fn threads_may_race_the_spare_one_and_the_collector() {
    let classes = compile(RUSH);
    for jdk in jdks() {
        for stress in ["0", "0", "0", "2000"] {
            let mut vm = minijvm_on(jdk);
            vm.env("MINIJVM_GC_STRESS", stress).arg("-cp").arg(&classes).args(["Main", "3"]);
            assert_eq!(vm.succeed(), "[a-b, n 7, [4, 6], 2000-01-02, -38, 1]\n");
        }
    }
}

#[test]
fn the_same_classes_are_loaded_with_and_without_a_spare_processor() {
    let classes = compile(RUSH);
    for jdk in jdks() {
        let [on_one, on_all] = [minijvm_on_one_processor(jdk), minijvm_on(jdk)].map(|mut vm| {
            vm.args(["-verbose:class", "-cp"]).arg(&classes);
            // The JDK's own threads load a few classes too, at no fixed time, and so shift the numbers of hidden ones.
            let output = vm.args(["Main", "1"]).succeed();
            output.lines().filter(|line| !line.contains("/0x")).map(String::from).collect::<BTreeSet<_>>()
        });
        assert!(on_one.len() > 500);
        assert_eq!(on_one.symmetric_difference(&on_all).collect::<Vec<_>>(), [""; 0], "JDK {}", jdk.version);
    }
}
