//! Writes `crates/jdk/src/ahead/`: for each installed JDK, what its boot and some of its libraries first run.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use minijvm_testkit::{Jdk, Run, Sources, default_jdk, jdks, minijvm_on, workspace};

/// Each class in `Probes.java` but `Boot`, and the class whose loading calls for its forecast. A probe comes after
/// those of the libraries that its own library uses.
const PROBES: [(&str, &str); 28] = [
    ("Regex", "java/util/regex/Pattern"),
    ("FileSystem", "sun/nio/fs/DefaultFileSystemProvider"),
    ("Channel", "sun/nio/fs/UnixChannelFactory"),
    ("Jar", "jdk/internal/loader/URLClassPath$JarLoader"),
    ("JarResource", "java/net/JarURLConnection"),
    ("Stream", "java/util/stream/StreamSupport"),
    ("Handles", "java/lang/invoke/LambdaForm"),
    ("Reflection", "java/lang/Class$ReflectionData"),
    ("PlatformClass", "jdk/internal/jimage/ImageReaderFactory"),
    ("Services", "java/util/ServiceLoader"),
    ("Bundle", "java/util/ResourceBundle"),
    ("Locales", "sun/util/locale/provider/LocaleProviderAdapter"),
    ("Format", "java/util/Formatter"),
    ("Annotations", "sun/reflect/annotation/AnnotationType"),
    ("Pool", "java/util/concurrent/ThreadPoolExecutor"),
    ("Providers", "sun/security/jca/Providers"),
    ("Zone", "java/util/TimeZone"),
    ("Dates", "java/time/format/DateTimeFormatter"),
    ("Child", "java/lang/ProcessImpl"),
    ("Numbers", "java/text/DecimalFormat"),
    ("OldDates", "java/text/SimpleDateFormat"),
    ("Randomness", "java/security/SecureRandom"),
    ("Serialization", "java/io/ObjectOutputStream"),
    ("Address", "java/net/InetAddress"),
    ("Sockets", "sun/nio/ch/Net"),
    ("Logging", "java/util/logging/LogManager"),
    ("Xml", "com/sun/org/apache/xerces/internal/parsers/XMLParser"),
    ("Management", "javax/management/MBeanServerFactory"),
];

/// The thread that waits does the first steps itself, which gives the spare one a lead.
const LEAD_AT_BOOT: usize = 150;
const LEAD: usize = 12;
/// Within this many steps, those of one class share a line.
const WINDOW: usize = 48;

/// A class is loaded, or one of its methods is first called.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Step {
    class: String,
    method: Option<String>,
}

fn main() -> std::io::Result<()> {
    let classes = Sources::under(&workspace().join("benches/forecasts")).compile();
    let scratch = tempfile::tempdir()?;
    let jar = scratch.path().join("probes.jar");
    default_jdk().tool("jar").arg("cf").arg(&jar).arg("-C").arg(&classes).arg(".").succeed();
    for jdk in jdks() {
        let forecasts = forecasts(|probe| steps_of(jdk, if probe.starts_with("Jar") { &jar } else { &classes }, probe));
        std::fs::write(workspace().join(format!("crates/jdk/src/ahead/{}.txt", jdk.version)), forecasts)?;
    }
    Ok(())
}

fn forecasts(run: impl Fn(&str) -> Vec<Step>) -> String {
    let boot = run("Boot");
    let mut text = PROBES.map(|(_, cue)| format!("{cue}\n")).concat() + &forecast(&boot[LEAD_AT_BOOT..]);
    let mut earlier: Vec<(Step, Vec<Step>)> = Vec::new();
    for (probe, class) in PROBES {
        let (steps, cue) = (run(probe), Step { class: class.into(), method: None });
        assert!(steps.contains(&cue) && !boot.contains(&cue), "{class} is no cue for {probe}");
        let called_for = earlier.iter().filter(|(cue, _)| steps.contains(cue)).flat_map(|(_, steps)| steps);
        let known: HashSet<_> = boot.iter().chain(called_for).collect();
        let from_cue = steps.iter().skip_while(|step| **step != cue);
        let own: Vec<_> = from_cue.filter(|step| !known.contains(step)).cloned().collect();
        text += &forecast(&own[LEAD..]);
        earlier.push((cue, own));
    }
    text
}

fn forecast(steps: &[Step]) -> String {
    let mut text = String::from("\n");
    for window in steps.chunks(WINDOW) {
        let mut seen = HashSet::new();
        for Step { class, .. } in window.iter().filter(|step| seen.insert(&step.class)) {
            let methods = window.iter().filter(|step| step.class == *class).flat_map(|step| &step.method);
            let words: Vec<_> = [class].into_iter().chain(methods).map(String::as_str).collect();
            writeln!(text, "{}", words.join(" ")).unwrap();
        }
    }
    text
}

/// What a probe does in the bootstrap loader's classes, in order, as the VM's log tells it.
fn steps_of(jdk: &Jdk, class_path: &Path, probe: &str) -> Vec<Step> {
    let mut vm = minijvm_on(jdk);
    let outcome = vm.env("RUST_LOG", "trace").arg("-cp").arg(class_path).arg(format!("Probes${probe}")).run();
    assert!(outcome.code == 0, "{probe} failed: {outcome}");
    let log = outcome.stderr;
    let (mut steps, mut classes) = (Vec::new(), HashSet::new());
    for (_, message) in log.lines().filter_map(|line| line.split_once("] ")) {
        if let Some(class) = message.strip_prefix("defined ") {
            classes.insert(class);
            steps.push(Step { class: class.into(), method: None });
        } else if let Some((class, method)) = message.strip_prefix("translated ").and_then(|rest| rest.split_once('.'))
            && classes.contains(class)
        {
            let (name, descriptor) = method.split_at(method.find('(').unwrap());
            steps.push(Step { class: class.into(), method: Some(format!("{name}:{}", descriptor.len())) });
        }
    }
    steps
}
