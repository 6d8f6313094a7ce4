//! Racing Java programs, made from a seed. Each checks its own results, and must neither crash nor hang.

mod classes;
mod program;
mod sites;
mod types;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs};

use fastrand::Rng;
use minijvm_testkit::{
    Jdk, Run, Sources, class_path, compile_all, files_under, is_together, jdks, jdks_from, minijvm_on, minijvm_together,
};

use types::TYPES;

#[derive(Clone, Copy)]
enum Theme {
    /// A generated program, and the constant of `Copier.java` that copies it.
    FreshCode(&'static str),
    /// A class in `java/`, which draws its cases from the seed as it runs.
    Fixed(&'static str),
    /// The same, for one that needs virtual threads. Where no JDK has those, `Locks` takes its turns.
    Virtual(&'static str),
}

/// Seeds take these in turn, so that any twelve seeds in a row try everything.
const THEMES: [Theme; 12] = [
    Theme::FreshCode("HIDDEN_CLASS"),
    Theme::Fixed("Copies"),
    Theme::FreshCode("OWN_CLASSES"),
    Theme::Fixed("Locks"),
    Theme::FreshCode("ALL_CLASSES"),
    Theme::Fixed("Strings"),
    Theme::FreshCode("HIDDEN_CLASS"),
    Theme::Fixed("HotCode"),
    Theme::FreshCode("OWN_CLASSES"),
    Theme::Fixed("Ordering"),
    Theme::Virtual("Carriers"),
    Theme::Virtual("Carriers"),
];

const LONGEST_RACE: Duration = Duration::from_secs(4);
/// A program that is this late hangs.
const GRACE: Duration = Duration::from_secs(90);

/// The classes in `java/`, and those in `templates/` for each type.
static HARNESS: LazyLock<PathBuf> = LazyLock::new(|| {
    let read = |folder: &str| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/product/races").join(folder);
        let name = |file: &Path| file.file_name().unwrap().to_str().unwrap().to_owned();
        files_under(&folder, "java").into_iter().map(move |file| (name(&file), fs::read_to_string(&file).unwrap()))
    };
    let mut files: Vec<_> = read("java").collect();
    for (name, template) in read("templates") {
        files.extend(TYPES.iter().map(|ty| (format!("{}{name}", ty.name), ty.fill_in(&template))));
    }
    Sources::new(files).compile()
});

struct Race {
    seed: u64,
    /// The folder of the generated classes, if its theme has any.
    classes: Option<PathBuf>,
}

fn theme(seed: u64) -> Theme {
    match THEMES[seed as usize % THEMES.len()] {
        Theme::Virtual(_) if jdks_from(21).is_empty() => Theme::Fixed("Locks"),
        theme => theme,
    }
}

fn generated_files(seed: u64) -> Option<Vec<(String, String)>> {
    let Theme::FreshCode(copier) = theme(seed) else { return None };
    Some(program::generate(copier == "HIDDEN_CLASS", &mut Rng::with_seed(seed)))
}

/// The races of `count` seeds. They are compiled together, because `javac` is slow until it has warmed up.
fn prepare(first_seed: u64, count: usize) -> Vec<Race> {
    let seeds = (first_seed..).take(count);
    let sources = |files| Sources::new(files).class_path([HARNESS.clone()]);
    let units: Vec<_> = seeds.clone().filter_map(generated_files).map(sources).collect();
    let mut folders = compile_all(&units).into_iter();
    let classes = |seed| if matches!(theme(seed), Theme::FreshCode(_)) { folders.next() } else { None };
    seeds.clone().zip(seeds.map(classes)).map(|(seed, classes)| Race { seed, classes }).collect()
}

impl Race {
    /// Each theme meets each JDK in turn.
    fn jdk(&self) -> &'static Jdk {
        let (turn, place) = (self.seed as usize / THEMES.len(), self.seed as usize % THEMES.len());
        let suitable = if let Theme::Virtual(_) = theme(self.seed) { jdks_from(21) } else { jdks() };
        &suitable[(turn + place) % suitable.len()]
    }

    /// minijvm, for some seeds with a small heap or a stress switch. A switch that is already set keeps its value.
    fn minijvm(&self) -> Command {
        if is_together() {
            return minijvm_together(self.jdk());
        }
        let mut vm = minijvm_on(self.jdk());
        vm.envs(env::vars().filter(|(name, _)| name.starts_with("MINIJVM_") && !name.starts_with("MINIJVM_TEST_")));
        let mut random = Rng::with_seed(!self.seed);
        // Frames that move through the heap have most to fear from the collector.
        let collects = if let Theme::Virtual(_) = theme(self.seed) { (2, 100..5000) } else { (6, 2000..20_000) };
        for (switch, (one_in, values)) in [("MINIJVM_CODE_STRESS", (3, 20..500)), ("MINIJVM_GC_STRESS", collects)] {
            let (is_chosen, value) = (random.u8(..one_in) == 0, random.u32(values));
            if is_chosen && env::var_os(switch).is_none() {
                vm.env(switch, value.to_string());
            }
        }
        if random.u8(..3) == 0 {
            vm.arg(format!("-Xmx{}m", random.u8(16..48)));
        }
        if env::var_os("MINIJVM_OPTIMIZE").is_none() {
            vm.env("MINIJVM_OPTIMIZE", ["none", "hot", "hot", "all"][random.usize(..4)]);
        }
        vm
    }

    /// The program's output, or a panic with the seed and the command.
    fn run(&self, mut vm: Command, duration: Duration) -> String {
        // The harness comes first, so that its `Bare` hides the generated one.
        vm.args(["-cp", &class_path([&*HARNESS].into_iter().chain(&self.classes))]);
        match theme(self.seed) {
            Theme::FreshCode(copier) => vm.args([&format!("-Dcopier={copier}"), "Race", "FreshCode"]),
            Theme::Fixed(class) | Theme::Virtual(class) => vm.args(["Race", class]),
        };
        vm.args([self.seed.to_string(), duration.as_millis().to_string()]);
        let command = shell_command(&vm);
        let (problem, outcome) = match vm.run_within(duration + GRACE) {
            Ok(outcome) if outcome.code == 0 && outcome.stdout.ends_with("ok\n") => return outcome.stdout,
            Ok(outcome) => ("failed", outcome),
            Err(outcome) => ("hung", outcome),
        };
        if let (Some(folder), Some(files)) = (&self.classes, generated_files(self.seed)) {
            files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
        }
        let seed = self.seed;
        panic!("seed {seed} {problem}: {outcome}\nTo repeat it: make races RACE_SEED={seed}, or\n{command}");
    }
}

fn shell_command(command: &Command) -> String {
    let variables = command.get_envs().filter_map(|(name, value)| Some(format!("{}={:?}", name.display(), value?)));
    let words = [command.get_program()].into_iter().chain(command.get_args()).map(|word| format!("{word:?}"));
    variables.chain(words).collect::<Vec<_>>().join(" ")
}

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

/// Races for `MINIJVM_TEST_RACE_SECONDS`, from `MINIJVM_TEST_RACE_SEED` on. Every theme runs, however short the time.
#[test]
#[ignore = "needs the release build"]
fn no_race_crashes_hangs_or_gives_a_wrong_result() {
    let total = Duration::from_secs(setting("MINIJVM_TEST_RACE_SECONDS").unwrap_or(8));
    let each = LONGEST_RACE.min(total / THEMES.len() as u32);
    let first_seed = setting("MINIJVM_TEST_RACE_SEED").unwrap_or(0);
    let (start, mut seed, mut racing) = (Instant::now(), first_seed, Duration::ZERO);
    while seed == first_seed || start.elapsed() < total {
        // The first batch is small, so that a plain fault shows soon.
        let is_first = seed == first_seed;
        for race in prepare(seed, if is_first { THEMES.len() } else { 4 * THEMES.len() }) {
            if is_first || start.elapsed() < total {
                race.run(race.minijvm(), each);
                racing += each;
                seed += 1;
                println!("seed {} is clean on JDK {}", race.seed, race.jdk().version);
            }
            // Other tests share the first batch.
            if let Some(classes) = race.classes.filter(|_| !is_first) {
                fs::remove_dir_all(classes).unwrap();
            }
        }
    }
    println!("seeds {first_seed} to {} raced for {racing:.0?} of {:.0?}", seed - 1, start.elapsed());
}

/// Guards against a program that demands more than Java promises, and against a result that is wrong even without
/// a race: a generated program prints a checksum of those.
#[test]
#[ignore = "needs the release build"]
fn the_programs_pass_on_java_with_the_same_output() {
    for race in prepare(setting("MINIJVM_TEST_RACE_SEED").unwrap_or(0), THEMES.len()) {
        let expected = race.run(race.jdk().tool("java"), Duration::from_millis(300));
        assert_eq!(race.run(race.minijvm(), Duration::ZERO), expected, "seed {}", race.seed);
    }
}
