//! Runs one workload on every VM.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use minijvm_testkit::{Jdk, Run, jdks, minijvm_on};
use wait4::Wait4;

/// The usual advice for short runs on HotSpot: only the quick compiler, and the simplest collector.
pub const TUNING: &[&str] = &["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

pub struct Workload {
    pub name: String,
    pub arguments: Vec<String>,
}

/// A way to run `java`.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Plain,
    Tuned,
    Interpreted,
    Zero,
}

/// A JDK's `java`, in one mode.
pub struct Peer {
    jdk: &'static Jdk,
    mode: Mode,
}

#[derive(Clone)]
pub struct Timing {
    pub vm: String,
    pub milliseconds: f64,
    /// Processor time, with that of the children that it waited for.
    pub cpu_milliseconds: f64,
    /// Peak resident memory.
    pub mebibytes: f64,
}

pub struct Row {
    pub workload: String,
    pub ours: Timing,
    /// The fastest of the suite's rivals. The next two are also the fastest of their kind.
    pub peer: Timing,
    pub plain: Timing,
    pub tuned: Timing,
}

impl Row {
    pub fn speed_up(&self) -> f64 {
        self.peer.milliseconds / self.ours.milliseconds
    }

    pub fn speed_up_over_tuned(&self) -> f64 {
        self.tuned.milliseconds / self.ours.milliseconds
    }
}

impl Mode {
    fn flags(self) -> &'static [&'static str] {
        match self {
            Mode::Plain => &[],
            Mode::Tuned => TUNING,
            Mode::Interpreted => &["-Xint"],
            Mode::Zero => &["-zero"],
        }
    }
}

impl Peer {
    fn command(&self) -> Command {
        let mut java = self.jdk.tool("java");
        java.args(self.mode.flags());
        java
    }

    fn name(&self) -> String {
        let mode = if self.mode == Mode::Tuned { "tuned".into() } else { self.mode.flags().join(" ") };
        format!("JDK {} {mode}", self.jdk.version).trim_end().into()
    }
}

/// Each installed JDK, plain, tuned, and in each mode of `rivals` that it accepts.
pub fn peers(rivals: &[Mode]) -> Vec<Peer> {
    let mut modes = vec![Mode::Plain, Mode::Tuned];
    modes.extend(rivals.iter().filter(|mode| !matches!(mode, Mode::Plain | Mode::Tuned)));
    let offered = jdks().iter().flat_map(|jdk| modes.iter().map(move |&mode| Peer { jdk, mode }));
    offered.filter(|peer| peer.command().arg("-version").run().code == 0).collect()
}

/// The VMs take turns, so that a change in the machine's load meets them all alike.
pub fn run(workload: Workload, jdk: &Jdk, peers: &[Peer], rivals: &[Mode], runs: usize) -> Row {
    let commands = peers.iter().map(|peer| (peer.name(), peer.command()));
    let mut entrants: Vec<_> = [("minijvm".into(), minijvm_on(jdk))].into_iter().chain(commands).collect();
    entrants.iter_mut().for_each(|(_, command)| _ = command.args(&workload.arguments));
    let mut samples = vec![Vec::new(); entrants.len()];
    let mut first_output = None;
    for _ in 0..runs {
        for ((vm, command), samples) in entrants.iter_mut().zip(&mut samples) {
            let (timing, output) = time(vm, command);
            assert!(*first_output.get_or_insert(output.clone()) == output, "{}: {vm} gave other output", workload.name);
            samples.push(timing);
        }
    }
    let fastest = |modes: &[Mode]| {
        let chosen = peers.iter().zip(&samples[1..]).filter(|(peer, _)| modes.contains(&peer.mode));
        by_time(&chosen.map(|(_, samples)| median(samples)).collect::<Vec<_>>()).remove(0)
    };
    let (peer, plain, tuned) = (fastest(rivals), fastest(&[Mode::Plain]), fastest(&[Mode::Tuned]));
    Row { workload: workload.name, ours: median(&samples[0]), peer, plain, tuned }
}

pub fn median(timings: &[Timing]) -> Timing {
    by_time(timings).remove(timings.len() / 2)
}

fn by_time(timings: &[Timing]) -> Vec<Timing> {
    let mut sorted = timings.to_vec();
    sorted.sort_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
    sorted
}

/// Runs in an empty folder unless one was set.
pub fn time(vm: &str, command: &mut Command) -> (Timing, Vec<u8>) {
    let scratch = tempfile::tempdir().unwrap();
    if command.get_current_dir().is_none_or(|folder| !folder.exists()) {
        command.current_dir(&scratch);
    }
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut output = Vec::new();
    let start = Instant::now();
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    child.stdout.take().unwrap().read_to_end(&mut output).unwrap();
    let end = child.wait4().unwrap();
    let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
    assert!(end.status.success(), "{command:?} ended with {}", end.status);
    let cpu_milliseconds = (end.rusage.utime + end.rusage.stime).as_secs_f64() * 1000.0;
    let mebibytes = end.rusage.maxrss as f64 / f64::from(1 << 20);
    (Timing { vm: vm.into(), milliseconds, cpu_milliseconds, mebibytes }, output)
}
