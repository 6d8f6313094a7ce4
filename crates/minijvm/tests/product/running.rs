//! A program that keeps running while a test looks into it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use minijvm_testkit::{Jdk, Outcome, Run};
use tempfile::TempDir;

/// Only a hang should reach this.
const TIME_LIMIT: Duration = Duration::from_secs(300);

pub struct Running {
    child: Child,
    stdout: BufReader<ChildStdout>,
    /// Its working folder.
    pub folder: TempDir,
}

impl Running {
    /// Starts `Main`, which must print `ready`, and end when its input does.
    pub fn start(mut vm: Command, flags: &[&str], classes: &Path) -> Running {
        let folder = tempfile::tempdir().unwrap();
        vm.args(flags).arg("-cp").arg(classes).arg("Main").current_dir(&folder);
        vm.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(folder.path().join("stderr")).unwrap());
        let mut child = vm.spawn().unwrap();
        let mut running = Running { stdout: BufReader::new(child.stdout.take().unwrap()), child, folder };
        assert_eq!(running.line(), "ready\n", "{}", running.stderr());
        running
    }

    pub fn pid(&self) -> String {
        self.child.id().to_string()
    }

    pub fn socket(&self) -> PathBuf {
        format!("/tmp/.java_pid{}", self.pid()).into()
    }

    /// The file by which a tool asks for the socket.
    pub fn trigger(&self) -> PathBuf {
        self.folder.path().join(format!(".attach_pid{}", self.pid()))
    }

    /// The next line that it prints.
    pub fn line(&mut self) -> String {
        let mut line = String::new();
        self.stdout.read_line(&mut line).unwrap();
        line
    }

    pub fn tell(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    pub fn signal(&self, signal: i32) {
        // SAFETY: `kill` has no preconditions. The child has not been waited for, so the id is still its own.
        assert_eq!(unsafe { libc::kill(self.child.id() as i32, signal) }, 0);
    }

    /// Runs a tool of `jdk` on HotSpot. `PID` in `command` stands for this program.
    pub fn tool(&self, jdk: &Jdk, command: &str) -> Outcome {
        let command = command.replace("PID", &self.pid());
        let mut words = command.split(' ');
        jdk.tool(words.next().unwrap()).args(words).current_dir(&self.folder).run()
    }

    /// Asks for the socket as a tool does.
    pub fn open_socket(&self) {
        if !self.socket().exists() {
            fs::write(self.trigger(), "").unwrap();
            self.signal(libc::SIGQUIT);
            let deadline = Instant::now() + TIME_LIMIT;
            while !self.socket().exists() {
                assert!(Instant::now() < deadline, "no socket appeared\n{}", self.stderr());
                std::thread::sleep(Duration::from_millis(2));
            }
            fs::remove_file(self.trigger()).unwrap();
        }
    }

    pub fn connect(&self) -> UnixStream {
        self.open_socket();
        let stream = UnixStream::connect(self.socket()).unwrap();
        stream.set_read_timeout(Some(TIME_LIMIT)).unwrap();
        stream
    }

    /// The whole reply to a request in which `|` stands for a zero byte.
    pub fn ask(&self, request: &str) -> String {
        let (mut stream, mut reply) = (self.connect(), String::new());
        stream.write_all(request.replace('|', "\0").as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }

    fn stderr(&self) -> String {
        fs::read_to_string(self.folder.path().join("stderr")).unwrap()
    }

    /// Waits for it to end by itself. The output is what has not been read yet.
    pub fn wait(&mut self) -> Outcome {
        let mut stdout = String::new();
        self.stdout.read_to_string(&mut stdout).unwrap();
        let status = self.child.wait().unwrap();
        Outcome { code: status.code().unwrap_or_else(|| -status.signal().unwrap()), stdout, stderr: self.stderr() }
    }

    /// Closes its input, and checks that it then ends well and has nothing more to say.
    pub fn finish(&mut self) {
        self.child.stdin.take();
        assert_eq!(self.wait(), Outcome { code: 0, stdout: String::new(), stderr: String::new() });
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            _ = self.child.kill();
            _ = fs::remove_file(self.socket());
            _ = self.child.wait();
        }
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}
