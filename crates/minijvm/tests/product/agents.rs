//! How agents are started, and what a broken one gives. What they can do is in `java-fixtures/agents/`.

use std::path::PathBuf;
use std::process::Command;

use minijvm_testkit::{Fixture, Jdk, Outcome, Run, Sources, compile, default_jdk, jdks, minijvm, minijvm_on};
use tempfile::TempDir;

use crate::files::jar;
use crate::running::assert_has;

const PROGRAM: &str = r#"import com.sun.tools.attach.*;
public class Main {
    public static void main(String[] args) throws Exception {
        System.out.println("main " + java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
        for (String agent : args) {
            VirtualMachine self = VirtualMachine.attach("" + ProcessHandle.current().pid());
            try {
                self.loadAgent(agent);
            } catch (AgentLoadException | AgentInitializationException e) {
                System.out.println(e);
            }
            self.detach();
        }
    }
}"#;

const AGENT: &str = r#"public class Greeter {
    public static void premain(String options, java.lang.instrument.Instrumentation given) throws Exception {
        greet("premain", options);
    }

    public static void agentmain(String options) throws Exception {
        greet("agentmain", options);
    }

    static void greet(String entry, String options) throws Exception {
        if ("fail".equals(options)) throw new IllegalStateException("asked to fail");
        System.out.println(entry + " " + options + " " + Class.forName("Helper").getClassLoader());
    }
}"#;

/// A folder with `app.jar`, the agent `tools/good.jar` and its helper, and some broken agents.
struct Setting(TempDir);

impl Setting {
    fn new() -> Setting {
        let folder = tempfile::tempdir().unwrap();
        let (program, agent) = (compile(PROGRAM), Sources::new([("Greeter.java", AGENT)]).compile());
        let helper = Sources::new([("Helper.java", "public class Helper {}")]).compile();
        let boot = "Boot-Class-Path: absent.jar boot%20part.jar?ignored\r\n";
        let launched = "Main-Class: Main\nClass-Path: tools/good.jar\nBoot-Class-Path: tools/boot%20part.jar\n";
        let jars: [(_, _, &PathBuf); 8] = [
            ("app.jar", "Main-Class: Main\n".to_owned(), &program),
            ("launched.jar", format!("{launched}Launcher-Agent-Class: Greeter\n"), &program),
            ("launched-absent.jar", format!("{launched}Launcher-Agent-Class: Absent\n"), &program),
            ("tools/good.jar", format!("Premain-Class: Greeter\r\nAgent-Class: Greeter\r\n{boot}"), &agent),
            ("tools/boot part.jar", String::new(), &helper),
            ("unended.jar", "Premain-Class: Greeter".into(), &agent),
            ("absent-class.jar", "Premain-Class: Absent\n".into(), &agent),
            ("no-method.jar", "Premain-Class: Main\n".into(), &agent),
        ];
        for (name, manifest, classes) in jars {
            jar(&folder.path().join(name), &manifest, classes);
        }
        Setting(folder)
    }

    fn run(&self, mut vm: Command, line: &str) -> Outcome {
        vm.args(line.split(' ')).current_dir(&self.0).run()
    }

    /// Checks the output and the exit code against those of `java`, and gives what minijvm did.
    #[track_caller]
    fn like_java(&self, jdk: &Jdk, line: &str) -> Outcome {
        let (expected, found) = (self.run(jdk.tool("java"), line), self.run(minijvm_on(jdk), line));
        assert_eq!((found.code, &found.stdout), (expected.code, &expected.stdout), "JDK {}: {found}", jdk.version);
        found
    }
}

#[test]
fn premains_run_in_order_before_main() {
    let setting = Setting::new();
    for jdk in jdks() {
        let found = setting.like_java(jdk, "-javaagent:tools/good.jar=a=b -javaagent:tools/good.jar -jar app.jar");
        assert!(found.stdout.starts_with("premain a=b null\npremain null null\nmain [-javaagent:"), "{found}");
        assert_eq!(found.stderr, "");
    }
}

#[test]
fn an_agent_may_come_from_a_variable_and_needs_no_module_or_program() {
    let (setting, mut vm) = (Setting::new(), minijvm());
    vm.env("JAVA_TOOL_OPTIONS", "-javaagent:tools/good.jar=early");
    let found = setting.run(vm, "--limit-modules java.base -agentlib:instrument=tools/good.jar=late -version");
    assert_eq!((found.code, &*found.stdout), (0, "premain early null\npremain late null\n"), "{found}");
}

#[test]
fn an_executable_jar_brings_its_own_agent() {
    let setting = Setting::new();
    for jdk in jdks() {
        assert_eq!(setting.like_java(jdk, "-jar launched.jar").stdout, "agentmain  null\nmain []\n");
        assert_has(&setting.like_java(jdk, "-jar launched-absent.jar").stderr, &["ClassNotFoundException: Absent"]);
    }
}

#[test]
fn a_tool_loads_an_agent_and_hears_of_a_failure() {
    let setting = Setting::new();
    for jdk in jdks() {
        let line =
            "-Djdk.attach.allowAttachSelf -jar app.jar tools/good.jar=fail nothing.jar app.jar tools/good.jar=again";
        let found = setting.like_java(jdk, line);
        assert_has(&found.stdout, &["failed to initialize", "no Agent-Class attribute", "\nagentmain again null\n"]);
        assert_has(&found.stderr, &["IllegalStateException: asked to fail"]);
        assert_eq!(found.stderr.contains("has been loaded dynamically"), jdk.version > 17, "{found}");
    }
}

#[test]
fn a_broken_agent_stops_the_program_with_its_cause() {
    let setting = Setting::new();
    for (flag, cause) in [
        ("-javaagent:nothing.jar", "cannot read nothing.jar"),
        ("-javaagent", "needs a jar"),
        ("-javaagent:tools", "Error opening zip file or JAR manifest missing"),
        ("-javaagent:app.jar", "Failed to find Premain-Class manifest attribute in app.jar"),
        ("-javaagent:unended.jar", "end it with a line break"),
        ("-javaagent:absent-class.jar", "ClassNotFoundException: Absent"),
        ("-javaagent:no-method.jar", "NoSuchMethodException: Main.premain"),
        ("-javaagent:tools/good.jar=fail", "IllegalStateException: asked to fail"),
        ("-agentlib:jdwp=transport=dt_socket", "debug on `java`"),
        ("-agentpath:libprofiler.so", "no native agents"),
    ] {
        let found = setting.run(minijvm(), &format!("{flag} -jar app.jar"));
        assert_eq!((found.code, &*found.stdout), (1, ""), "{found}");
        assert_eq!(found.stderr.matches(cause).count(), 1, "{found}");
    }
}

#[test]
fn explain_watches_a_program_whose_classes_change() {
    for name in ["agents/frames-finish-in-old-code", "agents/every-caller-sees-new-code"] {
        let (fixture, folder) = (Fixture::named(name), tempfile::tempdir().unwrap());
        let mut vm = minijvm_on(default_jdk());
        let found = vm.args(["explain", "--output", "report"]).args(fixture.arguments()).current_dir(&folder).run();
        fixture.check(&found).unwrap();
    }
}

#[test]
#[ignore = "for the release build"]
fn redefinitions_race_with_everything_else() {
    let fixture = Fixture::named("agents/racing-redefinitions");
    for (variable, value) in
        [("MINIJVM_CODE_STRESS", "0"), ("MINIJVM_CODE_STRESS", "50"), ("MINIJVM_GC_STRESS", "5000")]
    {
        let found = minijvm().env(variable, value).arg("-Dchanges=1500").args(fixture.arguments()).run();
        fixture.check(&found).unwrap();
    }
}

#[test]
fn a_redefined_class_is_explained_by_the_code_that_ran() {
    let fixture = Fixture::named("diagnose/redefined-after-initialization");
    let found = minijvm().args(["explain", "--why", "Sub"]).args(fixture.arguments()).run();
    for part in ["Reader1 uses Sub.count", "Settings.name could be read before it is set", " 1 remark, "] {
        assert!(found.stderr.contains(part), "{part}: {found}");
    }
}
