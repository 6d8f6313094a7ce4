//! Times minijvm beside the installed JVMs, as whole processes and in turns. Prints tables, and can draw a chart.

mod builds;
mod chart;
mod race;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use minijvm_testkit::{Fixture, Jdk, Sources, class_path, default_jdk, files_under, jdks, workspace};

use race::{Mode, Row, Timing, Workload};

#[derive(Parser)]
struct Args {
    #[arg(default_values = ["kernels", "apps", "long", "startup", "builds"])]
    suites: Vec<Suite>,
    /// Runs of each workload on each VM; the median counts [default: 21 for startup, else 3]
    #[arg(long)]
    runs: Option<std::num::NonZeroUsize>,
    /// The installed JDK that minijvm runs on [default: the oldest]
    #[arg(long, value_name = "VERSION", value_parser = installed_jdk)]
    jdk: Option<&'static Jdk>,
    /// Draw the speed-ups into this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Suite {
    Kernels,
    Apps,
    Long,
    Startup,
    Builds,
}

/// The outcome of one suite.
struct Table {
    title: &'static str,
    rows: Vec<Row>,
}

impl Suite {
    /// Runs it and prints its table. Builds have other columns, and are not drawn.
    fn measure(self, jdk: &Jdk, runs: usize) -> Option<Table> {
        const INTERPRETERS: &[Mode] = &[Mode::Interpreted, Mode::Zero];
        let (title, workloads, rivals): (_, _, &[Mode]) = match self {
            Suite::Kernels => {
                ("Kernels, against the fastest OpenJDK interpreter", programs_in("kernels"), INTERPRETERS)
            }
            Suite::Apps => ("Applications, against the fastest OpenJDK interpreter", applications(), INTERPRETERS),
            Suite::Long => ("Long jobs, against the fastest java", long_jobs(), &[Mode::Plain, Mode::Tuned]),
            Suite::Startup => ("Start-up, against the fastest plain java", programs_in("startup"), &[Mode::Plain]),
            Suite::Builds => {
                builds::measure(jdk, runs);
                return None;
            }
        };
        Some(Table::measure(title, workloads, rivals, jdk, runs))
    }
}

fn installed_jdk(version: &str) -> Result<&'static Jdk, &'static str> {
    jdks().iter().find(|jdk| jdk.version.to_string() == version).ok_or("no JDK of this version was found")
}

fn folder_of(suite: &str) -> PathBuf {
    workspace().join("benches/workloads").join(suite)
}

fn programs_in(suite: &str) -> Vec<Workload> {
    let folder = folder_of(suite);
    let classes = class_path([Sources::under(&folder).compile()]);
    let names = files_under(&folder, "java").into_iter().map(|file| file.file_stem().unwrap().display().to_string());
    names.map(|name| Workload { arguments: vec!["-cp".into(), classes.clone(), name.clone()], name }).collect()
}

fn applications() -> Vec<Workload> {
    Fixture::all().iter().filter_map(|fixture| workload_of(fixture.name.strip_prefix("apps/")?, fixture)).collect()
}

/// Each has a folder in the form of a fixture's.
fn long_jobs() -> Vec<Workload> {
    let job = |main: PathBuf| {
        let folder = main.parent()?.to_owned();
        let name = folder.file_name()?.display().to_string();
        workload_of(&name, &Fixture::at(name.clone(), folder))
    };
    files_under(&folder_of("long"), "java").into_iter().filter_map(job).collect()
}

fn workload_of(name: &str, fixture: &Fixture) -> Option<Workload> {
    fixture.libraries().inspect_err(|package| eprintln!("skipping {name}: it needs the package {package}")).ok()?;
    Some(Workload { name: name.into(), arguments: fixture.arguments() })
}

impl Table {
    /// Runs a suite, and prints its table in Markdown as it goes.
    fn measure(title: &'static str, workloads: Vec<Workload>, rivals: &[Mode], jdk: &Jdk, runs: usize) -> Table {
        let peers = race::peers(rivals);
        println!("\n{title}:\n");
        println!(
            "| Workload | minijvm ms | MiB | Peer | ms | Speed-up | Plain `java` ms | MiB | Tuned `java` ms | MiB |"
        );
        println!("| --- | ---: | ---: | --- | ---: | ---: | ---: | ---: | ---: | ---: |");
        let rows = workloads.into_iter().map(|workload| race::run(workload, jdk, &peers, rivals, runs));
        let table = Table { title, rows: rows.inspect(print_row).collect() };
        let worst = table.rows.iter().map(Row::speed_up).fold(f64::INFINITY, f64::min);
        println!("\nGeometric mean {:.2}, worst {worst:.2}.", table.mean(Row::speed_up));
        let over_plain = table.mean(|row| row.plain.milliseconds / row.ours.milliseconds);
        println!(
            "Against plain `java` {over_plain:.2}, and against tuned {:.2}.",
            table.mean(Row::speed_up_over_tuned)
        );
        table
    }

    /// The geometric mean.
    fn mean(&self, ratio: fn(&Row) -> f64) -> f64 {
        (self.rows.iter().map(|row| ratio(row).ln()).sum::<f64>() / self.rows.len() as f64).exp()
    }
}

fn print_row(row: &Row) {
    let cells = |timing: &Timing| format!("{:.0} | {:.0}", timing.milliseconds, timing.mebibytes);
    let Row { workload, ours, peer, plain, tuned } = row;
    let against_peer = format!("{} | {:.0} | {:.2}", peer.vm, peer.milliseconds, row.speed_up());
    println!("| {workload} | {} | {against_peer} | {} | {} |", cells(ours), cells(plain), cells(tuned));
}

fn main() -> std::io::Result<()> {
    let args = Args::parse();
    let jdk = args.jdk.unwrap_or_else(default_jdk);
    println!("minijvm runs on JDK {}.", jdk.version);
    let runs = |suite| args.runs.map_or(if suite == Suite::Startup { 21 } else { 3 }, usize::from);
    let tables: Vec<_> = args.suites.iter().filter_map(|&suite| suite.measure(jdk, runs(suite))).collect();
    args.chart.as_ref().map_or(Ok(()), |file| std::fs::write(file, chart::draw(&tables)))
}
