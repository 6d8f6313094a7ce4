//! Runs one workload on every VM.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use minijvm_testkit::{Jdk, Run, jdks, minijvm_on};
use wait4::Wait4;

pub struct Workload {
    pub name: String,
    pub arguments: Vec<String>,
}

/// A JDK's `java`, with flags.
pub struct Peer {
    jdk: &'static Jdk,
    flags: &'static [&'static str],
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
    /// The fastest interpreter, or the fastest plain `java` if no interpreter ran.
    pub peer: Timing,
    pub plain: Timing,
}

impl Row {
    pub fn speed_up(&self) -> f64 {
        self.peer.milliseconds / self.ours.milliseconds
    }
}

impl Peer {
    fn command(&self) -> Command {
        let mut java = self.jdk.tool("java");
        java.args(self.flags);
        java
    }

    fn name(&self) -> String {
        format!("JDK {} {}", self.jdk.version, self.flags.join(" ")).trim_end().into()
    }
}

/// Each installed JDK with each set of flags that it accepts.
pub fn peers(flag_sets: &[&'static [&'static str]]) -> Vec<Peer> {
    let offered = jdks().iter().flat_map(|jdk| flag_sets.iter().map(move |flags| Peer { jdk, flags }));
    offered.filter(|peer| peer.command().arg("-version").run().code == 0).collect()
}

/// The VMs take turns, so that a change in the machine's load meets them all alike.
pub fn run(workload: Workload, jdk: &Jdk, interpreters: &[Peer], plain: &[Peer], runs: usize) -> Row {
    let peers = interpreters.iter().chain(plain).map(|peer| (peer.name(), peer.command()));
    let mut entrants: Vec<_> = [("minijvm".into(), minijvm_on(jdk))].into_iter().chain(peers).collect();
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
    let medians: Vec<_> = samples.iter().map(|samples| median(samples)).collect();
    let (interpreted, compiled) = medians[1..].split_at(interpreters.len());
    let plain = by_time(compiled).remove(0);
    let peer = by_time(interpreted).first().unwrap_or(&plain).clone();
    Row { workload: workload.name, ours: medians[0].clone(), peer, plain }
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
