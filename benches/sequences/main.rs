//! Chooses the sequences of instructions that get a fused handler, and writes their list into the interpreter.
//!
//! It profiles the programs in `benches/training/` and the textbook algorithms among the fixtures, which all weigh the
//! same. Then, in rounds, it covers their straight runs of instructions with the sequences chosen so far, as the
//! interpreter would, and joins the neighbours that occur most. No program that is timed is profiled.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use minijvm_testkit::{Fixture, Run, minijvm, workspace};

const SEQUENCES: usize = 2400;
const PER_ROUND: usize = 40;
const LONGEST: usize = 4;
/// By length: how much of what a sequence saves here is expected of it elsewhere. Long ones are more particular.
const CARRY_OVER: [f64; LONGEST + 1] = [0.0, 0.0, 1.0, 0.3, 0.1];

/// Runs with a smaller share of a program's instructions are many, and could not change the choice.
const RAREST: f64 = 1e-5;

/// Stubs, and instructions that always take a slow path.
const UNFUSED: &[&str] = &[
    "Unresolved",
    "Guarded",
    "Enter",
    "CheckStack",
    "Observe",
    "NewMulti",
    "Finish",
    "Throw",
    "Watch",
    "Thorough",
    "Trap",
    "Abandon",
];

/// How the names of calls begin. A call's mode is its number of arguments.
const CALLS: [&str; 3] = ["Call", "Cached", "Inline"];

/// Operations with the numbers of their modes, such as `AddDouble 11`.
type Sequence = [String];
/// The straight runs of one program, with their weights.
type Profile = Vec<(Vec<String>, f64)>;

fn main() -> io::Result<()> {
    let profiles: Vec<_> = programs()?.map(|arguments| profile(&arguments)).collect();
    let mut rows = String::new();
    for sequence in choose(&profiles) {
        let parts: Vec<_> = sequence.iter().map(|part| with_named_mode(part)).collect();
        rows += &format!("            {};\n", parts.join(", "));
    }
    let source = format!(
        "//! The sequences of instructions that have a fused handler, as operations and modes. `make sequences` writes this file.

/// Calls the macro `$consumer` with all sequences.
macro_rules! sequences {{
    ($consumer:ident) => {{
        $consumer! {{
{rows}        }}
    }};
}}

pub(crate) use sequences;
"
    );
    std::fs::write(workspace().join("crates/interpreter/src/code/sequences.rs"), source)
}

/// Spells `AddDouble 11` as `AddDouble(ACC_C | UNSTORED)`, by the constants of the interpreter's `Mode`.
fn with_named_mode(part: &str) -> String {
    let (operation, number) = part.split_once(' ').expect("an operation and its mode");
    let mode: usize = number.parse().expect("a mode's number");
    if CALLS.iter().any(|call| operation.starts_with(call)) {
        return if mode == 7 { format!("{operation}(SPREAD)") } else { format!("{operation}({mode} arguments)") };
    }
    let accumulator = [None, Some("ACC_A"), Some("ACC_B"), Some("ACC_C")][mode & 3];
    let flags = [accumulator, (mode & 4 != 0).then_some("CONSTANT"), (mode & 8 != 0).then_some("UNSTORED")];
    let names: Vec<_> = flags.into_iter().flatten().collect();
    if names.is_empty() { format!("{operation}(SLOTS)") } else { format!("{operation}({})", names.join(" | ")) }
}

fn programs() -> io::Result<impl Iterator<Item = Vec<String>>> {
    let mut folders: Vec<_> =
        workspace().join("benches/training").read_dir()?.map(|it| Ok(it?.path())).collect::<io::Result<_>>()?;
    folders.sort();
    let applications = folders.into_iter().map(|folder| Fixture::at(folder.display().to_string(), folder));
    let algorithms = Fixture::named("bytecode/algorithms");
    let expected = algorithms.text("expected.txt");
    let parts = expected.lines().filter_map(|line| line.split_once(':')).map(|(part, _)| part.to_owned());
    let parts: Vec<_> = parts.map(|part| [algorithms.arguments(), vec![part]].concat()).collect();
    Ok(applications.map(|application| application.arguments()).chain(parts))
}

/// Gives each straight run of one program. Its weight grows with the root of how often it ran, so that what many loops
/// have in common counts for more than the hottest one, which other programs won't have.
fn profile(arguments: &[String]) -> Profile {
    let outcome = minijvm().env("RUST_LOG", "minijvm_runs=trace").arg("--stats").args(arguments).run();
    assert_eq!(outcome.code, 0, "{arguments:?} failed");
    let parse = |line: &str| {
        let (count, run) = line.split_once("minijvm_runs] ")?.1.split_once(": ")?;
        Some((run.split(", ").map(String::from).collect::<Vec<_>>(), count.parse::<f64>().ok()?))
    };
    let counted: Vec<_> = outcome.stderr.lines().filter_map(parse).collect();
    let total: f64 = counted.iter().map(|(run, count)| run.len() as f64 * count).sum();
    let common: Vec<_> = counted.into_iter().filter(|(_, count)| count / total > RAREST).collect();
    let total_weight: f64 = common.iter().map(|(run, count)| run.len() as f64 * count.sqrt()).sum();
    common.into_iter().map(|(run, count)| (run, count.sqrt() / total_weight)).collect()
}

fn choose(profiles: &[Profile]) -> BTreeSet<&Sequence> {
    let mut chosen = BTreeSet::new();
    for _ in 0..SEQUENCES / PER_ROUND {
        let mut candidates = BTreeMap::<&Sequence, f64>::new();
        for profile in profiles {
            let mut own = BTreeMap::<&Sequence, f64>::new();
            for (run, weight) in profile {
                joins(run, &chosen).for_each(|(joined, worth)| *own.entry(joined).or_default() += weight * worth);
            }
            // The root again favours what several programs want.
            for (joined, worth) in own {
                *candidates.entry(joined).or_default() += (worth * CARRY_OVER[joined.len()]).sqrt();
            }
        }
        let mut candidates = Vec::from_iter(candidates);
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        chosen.extend(candidates.into_iter().take(PER_ROUND).map(|(sequence, _)| sequence));
    }
    chosen
}

/// What joining each two neighbouring handlers of `run` would give, and how many dispatches that would likely save.
fn joins<'run>(run: &'run Sequence, chosen: &BTreeSet<&Sequence>) -> impl Iterator<Item = (&'run Sequence, f64)> {
    let end_of_handler = |&start: &usize| {
        let mut ends = (start + 1..=run.len().min(start + LONGEST)).rev();
        ends.find(|&end| end == start + 1 || chosen.contains(&run[start..end]))
    };
    let borders: Vec<usize> = std::iter::successors(Some(0), end_of_handler).collect();
    let joined = (2..borders.len()).map(move |next| match (borders[next - 2], borders[next - 1], borders[next]) {
        (start, _, end) if end - start <= LONGEST => (&run[start..end], 1.0),
        // This leaves part of the second over, which may or may not fuse with what follows.
        (start, middle, _) => (&run[start..=middle], 0.25),
    });
    let is_fusable = |part: &String| !UNFUSED.iter().any(|name| part.contains(name));
    joined.filter(move |(sequence, _)| sequence.len() <= LONGEST && sequence.iter().all(is_fusable))
}
