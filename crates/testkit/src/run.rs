//! Runs a VM as a child process, in a known environment and with a time limit.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fmt};

use wait_timeout::ChildExt;

use crate::{Jdk, default_jdk};

/// Only a hang should reach this, even on a busy machine.
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// The binary under test: `MINIJVM_TEST_BINARY`, else the one that Cargo built along with the running test.
pub fn minijvm_path() -> PathBuf {
    let built = || env::current_exe().unwrap().ancestors().nth(2).unwrap().join("minijvm");
    env::var_os("MINIJVM_TEST_BINARY").map_or_else(built, |path| crate::workspace().join(path))
}

/// minijvm on the default JDK.
pub fn minijvm() -> Command {
    minijvm_on(default_jdk())
}

pub fn minijvm_on(jdk: &Jdk) -> Command {
    command(&minijvm_path(), jdk)
}

/// It has no spare processor, so the program's own threads do all the work, and in a fixed order.
pub fn minijvm_on_one_processor(jdk: &Jdk) -> Command {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let mut vm = command(Path::new("taskset"), jdk);
    vm.args(["-c", allowed.trim().split([',', '-']).next().unwrap()]).arg(minijvm_path());
    vm
}

/// The C compiler for libraries that the VM will load: `MINIJVM_TEST_CC`, else `cc`.
pub fn c_compiler() -> Command {
    Command::new(env::var_os("MINIJVM_TEST_CC").unwrap_or("cc".into()))
}

/// Any program, with `JAVA_HOME` naming `jdk` and none of the variables that would change a VM.
pub fn command(program: &Path, jdk: &Jdk) -> Command {
    let mut command = Command::new(program);
    command.env("JAVA_HOME", &jdk.home).env("LC_ALL", "C.UTF-8");
    for variable in [
        "CLASSPATH",
        "JAVA_TOOL_OPTIONS",
        "JDK_JAVA_OPTIONS",
        "_JAVA_OPTIONS",
        "RUST_LOG",
        "CLICOLOR_FORCE",
        "COLUMNS",
        "MINIJVM_EXPLAIN",
    ] {
        command.env_remove(variable);
    }
    command
}

/// How a process ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Its exit code, or minus the signal that killed it.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub trait Run {
    /// Runs to the end, in an empty working folder unless one was set.
    fn run_with_input(&mut self, input: &str) -> Outcome;

    /// Runs to the end, or is killed at `limit` and gives what it had printed as the error.
    fn run_within(&mut self, limit: Duration) -> Result<Outcome, Outcome>;

    fn run(&mut self) -> Outcome {
        self.run_with_input("")
    }

    /// The standard output of a run that must exit with 0.
    #[track_caller]
    fn succeed(&mut self) -> String {
        let outcome = self.run();
        assert_eq!(outcome.code, 0, "{outcome}");
        outcome.stdout
    }
}

impl Run for Command {
    fn run_with_input(&mut self, input: &str) -> Outcome {
        let result = run_limited(self, input, TIME_LIMIT);
        result.unwrap_or_else(|outcome| panic!("{self:?} was still running after {TIME_LIMIT:?}\n{outcome}"))
    }

    fn run_within(&mut self, limit: Duration) -> Result<Outcome, Outcome> {
        run_limited(self, "", limit)
    }
}

fn run_limited(command: &mut Command, input: &str, limit: Duration) -> Result<Outcome, Outcome> {
    let scratch = tempfile::tempdir().unwrap();
    if command.get_current_dir().is_none_or(|folder| !folder.exists()) {
        command.current_dir(&scratch);
    }
    let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().unwrap());
    stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
    command.stdin(stdin).stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let in_time = child.wait_timeout(limit).unwrap().is_some();
    let status = child.kill().and_then(|()| child.wait()).unwrap();
    let code = status.code().unwrap_or_else(|| -status.signal().unwrap());
    let outcome = Outcome { code, stdout: text_of(stdout), stderr: text_of(stderr) };
    if in_time { Ok(outcome) } else { Err(outcome) }
}

fn text_of(mut file: File) -> String {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "exit code {}\n--- stdout\n{}--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}
