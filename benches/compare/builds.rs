//! Builds. Each is timed with `JAVA_HOME` naming a home of minijvm, and naming its JDK.

use std::path::Path;
use std::process::Command;

use minijvm_testkit::{Fixture, Jdk, MavenProject, Run, command, files_under, minijvm_on};

use crate::race::{self, TUNING, Timing};

/// Prints a table in Markdown.
pub fn measure(jdk: &Jdk, runs: usize) {
    let scratch = tempfile::tempdir().unwrap();
    let home = scratch.path().join("home");
    minijvm_on(jdk).arg("home").arg(&home).succeed();
    let tuning = TUNING.join(" ");
    let entrants = [(&*home, ""), (&*jdk.home, ""), (&*jdk.home, &*tuning)];

    println!("\nBuilds, against JDK {} plain and with `{tuning}`:\n", jdk.version);
    println!("| Build | minijvm ms | CPU ms | Plain `java` ms | CPU ms | Tuned `java` ms | CPU ms |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    let sources = ["kernels", "startup"].map(|suite| files_under(&crate::folder_of(suite), "java")).concat();
    print_row("javac", &entrants, runs, |java_home| {
        let mut javac = command(&java_home.join("bin/javac"), jdk);
        javac.args(["-d", "classes"]).args(&sources);
        javac
    });
    if let Err(package) = Fixture::named(MavenProject::FIXTURE).libraries() {
        return eprintln!("skipping Maven: it needs the package {package}");
    }
    let project = MavenProject::copy();
    print_row("Maven", &entrants, runs, |java_home| {
        // Every run builds from nothing. The first finds nothing to remove.
        let _ = std::fs::remove_dir_all(project.folder().join("target"));
        let mut mvn = project.mvn(jdk);
        // Debian's Surefire lets a forked VM of any kind idle until ten seconds have passed, which would hide the rest.
        mvn.env("JAVA_HOME", java_home).args(["-DforkCount=0", "package"]);
        mvn
    });
}

/// An entrant is a `JAVA_HOME`, and the options for each VM that the build starts. They take turns.
fn print_row(name: &str, entrants: &[(&Path, &str)], runs: usize, prepare: impl Fn(&Path) -> Command) {
    let mut samples = vec![Vec::new(); entrants.len()];
    for _ in 0..runs {
        for ((java_home, options), samples) in entrants.iter().zip(&mut samples) {
            let mut build = prepare(java_home);
            if !options.is_empty() {
                build.env("JAVA_TOOL_OPTIONS", options);
            }
            samples.push(race::time(name, &mut build).0);
        }
    }
    let cells = |Timing { milliseconds, cpu_milliseconds, .. }| format!(" {milliseconds:.0} | {cpu_milliseconds:.0} |");
    println!("| {name} |{}", samples.iter().map(|samples| cells(race::median(samples))).collect::<String>());
}
