//! Times minijvm beside the installed JVMs, as whole processes and in turns. Prints tables, and can draw a chart.

mod builds;
mod chart;
mod race;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use minijvm_testkit::{Fixture, Jdk, Sources, class_path, default_jdk, files_under, jdks, workspace};

use race::{Peer, Row, Workload};

#[derive(Parser)]
struct Args {
    #[arg(default_values = ["kernels", "apps", "startup", "builds"])]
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
        let interpreters = || race::peers(&[&["-Xint"], &["-zero"]]);
        let (title, workloads, interpreters) = match self {
            Suite::Kernels => {
                ("Kernels, against the fastest OpenJDK interpreter", programs_in("kernels"), interpreters())
            }
            Suite::Apps => ("Applications, against the fastest OpenJDK interpreter", applications(), interpreters()),
            Suite::Startup => ("Start-up, against the fastest plain java", programs_in("startup"), Vec::new()),
            Suite::Builds => {
                builds::measure(jdk, runs);
                return None;
            }
        };
        Some(Table::measure(title, workloads, &interpreters, jdk, runs))
    }
}

fn installed_jdk(version: &str) -> Result<&'static Jdk, &'static str> {
    jdks().iter().find(|jdk| jdk.version.to_string() == version).ok_or("no JDK of this version was found")
}

fn programs_in(folder: &str) -> Vec<Workload> {
    let folder = workspace().join("benches/workloads").join(folder);
    let classes = class_path([Sources::under(&folder).compile()]);
    let names = files_under(&folder, "java").into_iter().map(|file| file.file_stem().unwrap().display().to_string());
    names.map(|name| Workload { arguments: vec!["-cp".into(), classes.clone(), name.clone()], name }).collect()
}

fn applications() -> Vec<Workload> {
    Fixture::all().iter().filter_map(application).collect()
}

fn application(fixture: &Fixture) -> Option<Workload> {
    let name = fixture.name.strip_prefix("apps/")?;
    fixture.libraries().inspect_err(|package| eprintln!("skipping {name}: it needs the package {package}")).ok()?;
    Some(Workload { name: name.into(), arguments: fixture.arguments() })
}

impl Table {
    /// Runs a suite, and prints its table in Markdown as it goes.
    fn measure(title: &'static str, workloads: Vec<Workload>, interpreters: &[Peer], jdk: &Jdk, runs: usize) -> Table {
        let plain = race::peers(&[&[]]);
        println!("\n{title}:\n");
        println!("| Workload | minijvm ms | MiB | Peer | ms | Speed-up | Plain `java` ms | MiB |");
        println!("| --- | ---: | ---: | --- | ---: | ---: | ---: | ---: |");
        let rows = workloads.into_iter().map(|workload| race::run(workload, jdk, interpreters, &plain, runs));
        let table = Table { title, rows: rows.inspect(print_row).collect() };
        let worst = table.rows.iter().map(Row::speed_up).fold(f64::INFINITY, f64::min);
        println!("\nGeometric mean {:.2}, worst {worst:.2}.", table.mean_speed_up());
        table
    }

    fn mean_speed_up(&self) -> f64 {
        (self.rows.iter().map(|row| row.speed_up().ln()).sum::<f64>() / self.rows.len() as f64).exp()
    }
}

fn print_row(row: &Row) {
    let Row { workload, ours, peer, plain } = row;
    println!(
        "| {workload} | {:.0} | {:.0} | {} | {:.0} | {:.2} | {:.0} | {:.0} |",
        ours.milliseconds,
        ours.mebibytes,
        peer.vm,
        peer.milliseconds,
        row.speed_up(),
        plain.milliseconds,
        plain.mebibytes
    );
}

fn main() -> std::io::Result<()> {
    let args = Args::parse();
    let jdk = args.jdk.unwrap_or_else(default_jdk);
    println!("minijvm runs on JDK {}.", jdk.version);
    let runs = |suite| args.runs.map_or(if suite == Suite::Startup { 21 } else { 3 }, usize::from);
    let tables: Vec<_> = args.suites.iter().filter_map(|&suite| suite.measure(jdk, runs(suite))).collect();
    args.chart.as_ref().map_or(Ok(()), |file| std::fs::write(file, chart::draw(&tables)))
}
