//! The files of heap dumps: who can ask for one, where it goes, and what happens if it cannot be written.
//! `fixtures/heap_dumps.rs` checks what is in them.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use minijvm_testkit::{Outcome, Run, compile, default_jdk, files_under, jdks, minijvm, minijvm_on};

use crate::running::{Running, assert_has};

/// Fills the heap, twice, after a line of input or if it has an argument.
const FILLER: &str = r#"public class Main {
    static class Link { Link next; long[] load = new long[100]; }
    public static void main(String[] args) throws Exception {
        if (args.length == 0) System.out.println("ready");
        if (args.length == 0 && System.in.read() < 0) return;
        for (int round = 0; round < 2; round++) {
            try {
                for (Link last = null; ; ) { Link link = new Link(); link.next = last; last = link; }
            } catch (OutOfMemoryError e) {
                System.out.println("caught");
            }
        }
    }
}"#;

/// Checks that the file is a series of whole records which ends as it should, and gives its uncompressed size.
#[track_caller]
fn whole_size(path: &Path) -> usize {
    let mut bytes = fs::read(path).unwrap();
    if path.extension().is_some_and(|extension| extension == "gz") {
        let unpacked = Command::new("gzip").arg("-dc").arg(path).output().unwrap();
        assert!(unpacked.status.success());
        bytes = unpacked.stdout;
    }
    let mut rest = &bytes.strip_prefix(b"JAVA PROFILE 1.0.2\0\0\0\0\x08").unwrap()[8..];
    while rest[0] != 0x2c {
        rest = &rest[9 + u32::from_be_bytes(rest[5..9].try_into().unwrap()) as usize..];
    }
    assert_eq!(rest.len(), 9);
    assert_eq!(path.metadata().unwrap().mode() & 0o077, 0);
    bytes.len()
}

/// The output, with `N` for each number.
fn without_numbers(outcome: &Outcome) -> String {
    let mut characters: Vec<_> = outcome.stdout.replace(|it: char| it.is_ascii_digit(), "N").chars().collect();
    characters.dedup_by(|one, next| (*one, *next) == ('N', 'N'));
    characters.into_iter().collect()
}

#[test]
fn tools_ask_for_dumps_and_lose_no_file() {
    let mut vm = Running::start(minijvm(), &[], &compile(FILLER));
    let folder = vm.folder.path().to_owned();
    for jdk in jdks() {
        let name = format!("{}.hprof", jdk.version);
        let said = vm.tool(jdk, &format!("jmap -dump:live,format=b,file={name} PID")).stdout;
        assert_has(&said, &[&format!("Heap dump file created [{} bytes in ", whole_size(&folder.join(name)))]);
    }
    let jcmd = |arguments: &str| vm.ask(&format!("1|jcmd|GC.heap_dump {arguments}|||"));
    fs::write(folder.join("my notes"), "keep").unwrap();
    assert_eq!(jcmd("'my notes'"), "0\nDumping heap to my notes ...\nUnable to create my notes: File exists\n");
    assert_eq!(fs::read_to_string(folder.join("my notes")).unwrap(), "keep");

    assert_has(&jcmd("-gz=1 -all ü%p.gz"), &["Heap dump file created"]);
    let packed = folder.join(format!("ü{}.gz", vm.pid()));
    assert!(whole_size(&packed) > 2 * packed.metadata().unwrap().len() as usize);
    // The file that is replaced is the longer one.
    let first = format!("{}.hprof", default_jdk().version);
    fs::write(folder.join(&first), vec![0; 32 << 20]).unwrap();
    assert_has(&jcmd(&format!("-overwrite {first}")), &["Heap dump file created"]);
    whole_size(&folder.join(first));

    assert_eq!(jcmd("-gz=10 x"), "0\nCompression level out of range (1-9): 10\n");
    assert_has(&jcmd("none/x"), &["Unable to create none/x: No such file or directory\n"]);
    for arguments in ["-overwrite /dev/full", "-overwrite -gz=1 /dev/full"] {
        assert_has(&jcmd(arguments), &["Dump file is incomplete: No space left on device\n"]);
    }
    assert_has(&vm.ask("1|dumpheap|x|-dead||"), &["-1\nInvalid argument -dead"]);
    vm.finish();
}

#[test]
fn the_first_out_of_memory_error_writes_a_dump_as_under_java() {
    let cases = [
        ("-Dnothing", "java_pid", "hprof"),
        ("-XX:HeapDumpPath=dumps", "dumps/java_pid", "hprof"),
        ("-XX:HeapDumpPath=dumps/full.hprof", "dumps/full", "hprof"),
        ("-XX:HeapDumpGzipLevel=1", "java_pid", "gz"),
        ("-XX:+ExitOnOutOfMemoryError", "java_pid", "hprof"),
    ];
    for (flag, start, extension) in cases {
        let [(ours, folder), (hotspots, _)] = [minijvm(), default_jdk().tool("java")].map(|mut vm| {
            let folder = tempfile::tempdir().unwrap();
            fs::create_dir(folder.path().join("dumps")).unwrap();
            vm.args(["-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", flag, "-cp"]).arg(compile(FILLER));
            (vm.args(["Main", "now"]).current_dir(&folder).run(), folder)
        });
        assert_eq!((ours.code, without_numbers(&ours)), (hotspots.code, without_numbers(&hotspots)), "{ours}");
        let [file] = &files_under(folder.path(), extension)[..] else { panic!("{flag}: {ours}") };
        assert!(file.strip_prefix(&folder).unwrap().to_str().unwrap().starts_with(start), "{flag}: {file:?}");
        assert!(whole_size(file) > 15 << 20);
    }
}

#[test]
fn threads_that_run_out_together_wait_for_the_dump() {
    let classes = compile(
        r#"public class Main { public static void main(String[] args) {
            Runtime runtime = Runtime.getRuntime();
            runtime.addShutdownHook(new Thread());
            for (int i = 0; i < 6; i++) new Thread(() -> {
                try {
                    for (Object[] last = null; ; ) last = new Object[] {last, new long[100]};
                } catch (OutOfMemoryError e) {
                    runtime.halt(0);
                }
            }).start();
        } }"#,
    );
    for _ in 0..5 {
        let folder = tempfile::tempdir().unwrap();
        let flags = ["-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=full", "-cp"];
        minijvm().args(flags).arg(&classes).arg("Main").current_dir(&folder).succeed();
        assert!(whole_size(&folder.path().join("full")) > 15 << 20);
    }
}

#[test]
fn a_tool_looks_into_a_heap_that_has_no_room_left() {
    let classes = compile(
        r#"public class Main {
            static Main last;
            Main next = last;
            public static void main(String[] args) throws Exception {
                byte[] ready = "ready\n".getBytes();
                var out = new java.io.FileOutputStream(java.io.FileDescriptor.out);
                var in = new java.io.FileInputStream(java.io.FileDescriptor.in);
                for (int i = 0; i < 20; i++) try { while (true) last = new Main(); } catch (OutOfMemoryError e) {}
                out.write(ready);
                in.read();
            }
        }"#,
    );
    let mut vm = Running::start(minijvm(), &["-Xmx8m", "-XX:+StartAttachListener"], &classes);
    assert!(vm.ask("1|inspectheap||||").lines().nth(3).unwrap().ends_with("  Main"));
    assert_has(&vm.ask("1|dumpheap|full|||"), &["Heap dump file created"]);
    assert!(whole_size(&vm.folder.path().join("full")) > 7 << 20);
    assert_eq!(vm.ask("1|properties||||"), "-1\njava.lang.OutOfMemoryError: Java heap space\n");
    // With no room for the shutdown, the signal itself ends the process.
    vm.signal(libc::SIGTERM);
    assert_eq!((vm.wait().code, vm.socket().exists()), (-libc::SIGTERM, false));
}

#[test]
fn the_dump_is_there_when_the_command_for_the_error_runs() {
    let flags =
        ["-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=%p.hprof", "-XX:OnOutOfMemoryError=cp %p.hprof copy"];
    let mut vm = Running::start(minijvm(), &[&["-Xmx16m"], &flags[..]].concat(), &compile(FILLER));
    vm.tell("");
    assert_eq!(vm.wait().code, 0);
    assert!(whole_size(&vm.folder.path().join("copy")) > 15 << 20);
}

#[test]
fn a_tool_turns_the_dump_on_and_a_path_that_is_wrong_loses_only_the_dump() {
    let mut vm = Running::start(minijvm(), &["-Xmx16m"], &compile(FILLER));
    for setting in ["+HeapDumpOnOutOfMemoryError", "HeapDumpPath=none/x"] {
        assert_eq!(vm.tool(default_jdk(), &format!("jinfo -flag {setting} PID")).code, 0);
    }
    vm.tell("");
    assert_eq!(
        vm.wait().stdout,
        "java.lang.OutOfMemoryError: Java heap space\nDumping heap to none/x ...\n\
         Unable to create none/x: No such file or directory\ncaught\ncaught\n"
    );
}

#[test]
fn the_diagnostic_bean_dumps_and_changes_flags_as_under_java() {
    let classes = compile(
        r#"import com.sun.management.*; import java.lang.management.*;
        public class Main { public static void main(String[] args) throws Exception {
            var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            for (String file : new String[] {"asked.hprof", "asked.hprof", "none/x.hprof"}) {
                try { bean.dumpHeap(file, true); } catch (java.io.IOException e) { System.out.println(e); }
            }
            for (String flag : "HeapDumpOnOutOfMemoryError=true HeapDumpPath=late.hprof HeapDumpGzipLevel=10 MaxHeapSize=1".split(" ")) {
                String name = flag.split("=")[0];
                System.out.println(bean.getVMOption(name).getValue() + " " + bean.getVMOption(name).isWriteable());
                try { bean.setVMOption(name, flag.split("=")[1]); } catch (IllegalArgumentException e) { System.out.println("refused"); }
                System.out.println(bean.getVMOption(name).getValue());
            }
            try { System.out.println(new long[Integer.MAX_VALUE]); } catch (OutOfMemoryError e) {}
        } }"#,
    );
    for jdk in jdks() {
        let [ours, hotspots] = [minijvm_on(jdk), jdk.tool("java")].map(|mut vm| {
            let folder = tempfile::tempdir().unwrap();
            let outcome = vm.args(["-Xmx32m", "-cp"]).arg(&classes).arg("Main").current_dir(&folder).run();
            ["asked.hprof", "late.hprof"].iter().for_each(|name| _ = whole_size(&folder.path().join(name)));
            (outcome.code, without_numbers(&outcome))
        });
        assert_eq!(ours, hotspots);
    }
}
