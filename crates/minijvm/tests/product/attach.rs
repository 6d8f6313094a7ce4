//! The attach protocol: when the socket exists, who may use it, and what bad requests get.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Command;

use minijvm_testkit::{Run, compile, default_jdk, jdks, minijvm, minijvm_on, minijvm_path};

use crate::running::{Running, assert_has};

/// It ends in the way that its input names.
const WAITER: &str = r#"public class Main { public static void main(String[] args) throws Exception {
    System.out.println("ready");
    switch (String.valueOf(new java.io.BufferedReader(new java.io.InputStreamReader(System.in)).readLine())) {
        case "exit" -> System.exit(4);
        case "halt" -> Runtime.getRuntime().halt(5);
        case "throw" -> throw new Error();
        case "fill" -> System.out.println(new long[1 << 28]);
    }
} }"#;

fn waiter(flags: &[&str]) -> Running {
    Running::start(minijvm(), flags, &compile(WAITER))
}

/// minijvm as a shell starts it after `setup`, with every signal at its default.
fn minijvm_after(setup: &str) -> Command {
    let mut shell = Command::new("env");
    shell.args(["--default-signal", "sh", "-c", &format!("{setup} && exec \"$@\""), "sh"]).arg(minijvm_path());
    shell.arg("--java-home").arg(&default_jdk().home);
    shell
}

#[test]
fn the_tools_of_each_jdk_attach_to_a_vm_on_each_jdk() {
    for jdk in jdks() {
        let mut vm = Running::start(minijvm_on(jdk), &["-Dcolour=grün"], &compile(WAITER));
        for tools in jdks() {
            assert!(!vm.socket().exists());
            assert_has(&vm.tool(tools, "jstack PID").stdout, &["\tat Main.main(Main.java:3)\n", "\"Attach Listener\""]);
            assert_eq!(vm.socket().metadata().unwrap().mode() & 0o777, 0o600);
            // The next tool has it made again.
            fs::remove_file(vm.socket()).unwrap();
        }
        assert_has(&vm.ask("1|properties||||"), &["0\n#", "\ncolour=gr\\u00FCn\n"]);
        assert!(vm.ask("1|agentProperties||||").starts_with("0\n#"));
        assert_eq!(vm.ask("1|threaddump||||").matches("\"Attach Listener\"").count(), 1);
        vm.finish();
    }
}

#[test]
fn a_program_attaches_to_itself_and_to_other_vms() {
    let classes = compile(
        r#"import com.sun.tools.attach.*;
        public class Main { public static void main(String[] args) throws Exception {
            for (String pid : new String[] {"" + ProcessHandle.current().pid(), args[0], args[1]}) {
                VirtualMachine vm = VirtualMachine.attach(pid);
                System.out.println(vm.getSystemProperties().get("who"));
                if (pid == args[0]) {
                    try {
                        vm.loadAgentLibrary("jdwp");
                    } catch (AgentLoadException e) {
                        System.out.println(e.getMessage().replaceAll(".*jdwp", "jdwp").trim());
                    }
                }
                vm.detach();
            }
            for (var listed : VirtualMachine.list()) {
                if (listed.id().equals(args[0]) || listed.id().equals(args[1])) {
                    System.out.println(listed.id().equals(args[1]) + " " + listed.displayName());
                }
            }
        } }"#,
    );
    let mut other = waiter(&["-Dwho=other"]);
    let mut hotspot = Running::start(default_jdk().tool("java"), &["-Dwho=HotSpot"], &compile(WAITER));
    for jdk in jdks() {
        let mut vm = minijvm_on(jdk);
        vm.args(["-Djdk.attach.allowAttachSelf", "-Dwho=self", "-cp"]).arg(&classes);
        assert_eq!(
            vm.args(["Main", &other.pid(), &hotspot.pid()]).succeed(),
            "self\nother\njdwp was not loaded: native agents and JDWP are not supported; debug on `java`\n\
             HotSpot\ntrue Main\n"
        );
    }
    other.finish();
    hotspot.finish();
}

#[test]
fn each_jdk_loads_an_agent_and_learns_why_another_fails() {
    let classes = compile(
        r#"import com.sun.tools.attach.*;
        public class Main {
            public static class Greeter {
                public static void agentmain(String options) { System.out.println(options.substring(1)); }
            }
            public static void main(String[] args) throws Exception {
                VirtualMachine vm = VirtualMachine.attach(args[0]);
                for (String agent : "agent.jar=.loaded none.jar agent.jar=".split(" ")) {
                    try { vm.loadAgent(agent); } catch (Exception e) { System.out.println(e); }
                }
            }
        }"#,
    );
    for jdk in jdks() {
        let mut vm = waiter(&[]);
        fs::write(vm.folder.path().join("manifest"), "Agent-Class: Main$Greeter\n").unwrap();
        let jar = format!("jar cfm agent.jar manifest -C {} Main$Greeter.class", classes.display());
        assert_eq!(vm.tool(jdk, &jar).code, 0);
        assert_eq!(
            jdk.tool("java").arg("-cp").arg(&classes).args(["Main", &vm.pid()]).succeed(),
            "com.sun.tools.attach.AgentLoadException: Agent JAR not found or no Agent-Class attribute\n\
             com.sun.tools.attach.AgentInitializationException: Agent JAR loaded but agent failed to initialize\n"
        );
        assert_eq!(vm.line(), "loaded\n");
        assert_eq!(vm.ask("1|jcmd|JVMTI.agent_load agent.jar .key=value|||"), "0\nreturn code: 0\n");
        assert_eq!(vm.line(), "key=value\n");
        assert_eq!(vm.ask("1|jcmd|JVMTI.agent_load none.jar|||"), "0\nreturn code: 100\n");
        vm.tell("");
        assert_has(&vm.wait().stderr, &["none.jar", "Greeter.agentmain"]);
    }
}

#[test]
fn sigquit_prints_a_thread_dump_unless_a_tool_is_waiting_for_the_socket() {
    let mut vm = waiter(&[]);
    vm.signal(libc::SIGQUIT);
    assert!(vm.line().starts_with("Full thread dump"));
    assert!(!vm.socket().exists());

    // A tool that was killed leaves its file.
    let mut vm = waiter(&["-XX:+StartAttachListener"]);
    fs::write(vm.trigger(), "").unwrap();
    vm.signal(libc::SIGQUIT);
    assert!(vm.line().starts_with("Full thread dump"));

    let mut vm = waiter(&[]);
    assert_eq!(vm.ask("1|datadump||||"), "0\n");
    assert!(vm.line().starts_with("Full thread dump"));
}

#[test]
fn flags_open_the_socket_at_the_start_or_never() {
    for flag in ["-Xrs", "-XX:+StartAttachListener"] {
        let mut vm = waiter(&[flag]);
        assert!(vm.socket().exists(), "{flag}");
        assert_eq!(vm.ask("1|getversion||||"), "0\n2");
        vm.finish();
    }
    let mut vm = waiter(&["-XX:+DisableAttachMechanism", "-XX:+StartAttachListener"]);
    fs::write(vm.trigger(), "").unwrap();
    vm.signal(libc::SIGQUIT);
    assert!(vm.line().starts_with("Full thread dump"));
    assert!(!vm.socket().exists());

    let reply = waiter(&["-XX:-EnableDynamicAgentLoading"]).ask("1|load|instrument|false|agent.jar|");
    assert!(reply.starts_with("-1\nDynamic agent loading is not enabled"), "{reply}");
}

#[test]
fn the_socket_goes_however_the_program_ends() {
    let on_full = ["-XX:+ExitOnOutOfMemoryError", "-XX:+CrashOnOutOfMemoryError"];
    let ends = [("return", 0), ("throw", 1), ("exit", 4), ("halt", 5), (on_full[0], 3), (on_full[1], -libc::SIGABRT)];
    for (how, code) in ends.into_iter().chain([("TERM", 128 + libc::SIGTERM), ("INT", 128 + libc::SIGINT)]) {
        let flags = if on_full.contains(&how) { &["-Xmx16m", how][..] } else { &[] };
        let mut vm = Running::start(minijvm_after("ulimit -c 0"), flags, &compile(WAITER));
        vm.open_socket();
        match code {
            128.. => vm.signal(code - 128),
            _ => vm.tell(if flags.is_empty() { how } else { "fill" }),
        }
        assert_eq!((vm.wait().code, vm.socket().exists()), (code, false), "{how}");
    }
}

#[test]
fn the_file_of_an_earlier_process_with_the_same_id_is_replaced() {
    let mut vm = Running::start(minijvm_after("touch /tmp/.java_pid$$ /tmp/.java_pid$$.tmp"), &[], &compile(WAITER));
    assert!(!vm.socket().exists());
    assert_eq!(vm.ask("1|getversion||||"), "0\n2");
    assert!(!Path::new(&format!("{}.tmp", vm.socket().display())).exists());
    vm.finish();
}

#[test]
fn a_bad_request_gets_an_error_and_a_silent_tool_holds_up_no_other() {
    let mut vm = waiter(&[]);
    let mut silent = vm.connect();
    silent.write_all(b"1\0threaddu").unwrap();
    assert!(vm.ask("7|").starts_with("101\n"));
    assert_eq!(vm.ask("2|many|"), "-1\nthe request is garbled, or was not sent in full\n");
    assert_eq!(vm.ask("2|99999999|"), "-1\nthe request is longer than 262144 bytes\n");
    assert_eq!(vm.ask("1|dance||||"), "-1\nOperation dance not recognized!\n");
    // These hang up before they ask, and before they are answered.
    drop(vm.connect());
    vm.connect().write_all(b"1\0threaddump\0\0\0\0").unwrap();
    assert!(vm.connect().write_all(&vec![b'x'; 16 << 20]).is_err());
    assert_eq!(vm.ask("2|11|getversion|"), "0\n2");

    let mut reply = String::new();
    silent.read_to_string(&mut reply).unwrap();
    assert_eq!(reply, "-1\nthe request is garbled, or was not sent in full\n");
    vm.finish();
}

#[test]
fn attaching_races_with_the_end_of_the_program() {
    for round in 0..20 {
        let mut vm = waiter(&[]);
        fs::write(vm.trigger(), "").unwrap();
        let socket = vm.socket();
        if round % 2 == 0 {
            // The socket is being made as the program ends.
            vm.signal(libc::SIGQUIT);
            std::thread::sleep(std::time::Duration::from_micros(100 * round));
        } else {
            // Requests are being served.
            vm.open_socket();
            let mut streams: Vec<_> = (0..8).map(|_| UnixStream::connect(&socket).unwrap()).collect();
            streams.iter_mut().for_each(|stream| stream.write_all(b"1\0threaddump\0-l\0\0\0").unwrap());
        }
        vm.tell("halt");
        let outcome = vm.wait();
        assert_eq!((outcome.code, outcome.stderr.as_str(), socket.exists()), (5, "", false), "round {round}");
    }
}
