//! `minijvm [run]`: runs a program as `java` does.

use minijvm_explain::deadlock::PlainRun;
use minijvm_explain::report::Hazard;
use minijvm_explain::sources::Sources;
use minijvm_jdk::Vm;

use super::explain;
use crate::home::Role;
use crate::output::Output;
use crate::program::ProgramArgs;

pub const USAGE: &str = "minijvm [OPTIONS] <Main.class | com.example.Main | Main.java> [ARGUMENT]...
       minijvm [OPTIONS] -jar <app.jar> [ARGUMENT]...
       minijvm [OPTIONS] -m <module[/class]> [ARGUMENT]...
       minijvm <COMMAND> ...";

/// Help for the flags of `java` whose spelling clap cannot show.
pub const OTHER_FLAGS: &str = "\
Also, as for java:
  -Xmx<SIZE>, -Xms<SIZE>, -Xss<SIZE>  The heap's limit, its first size, and a thread's stack size
  -ea[:<CLASS>|:<PACKAGE>...], -da    Check, or skip, assertions (-esa and -dsa for the JDK's)
  -verbose:class, -verbose:gc         Print each class loaded, or each collection
  -javaagent:<JAR>[=<OPTIONS>]        Run a Java agent before the program
  -Xverify:<all|remote|none>          Which classes to verify
  -Xbootclasspath/a:<PATH>            Append to the bootstrap loader's path (on JDK 8, /p prepends)
  -version, -showversion              Print the versions on standard error, and exit or go on
  -XshowSettings[:properties]         Print the JDK's settings on standard error, and go on
  @<FILE>                             Read more arguments from a file
  -XX:+IgnoreUnrecognizedVMOptions    Pass over unknown options
Tuning flags (-server, -Xint, -Xshare:..., -XX:...) are accepted. CLASSPATH, JDK_JAVA_OPTIONS and
JAVA_TOOL_OPTIONS are read. MINIJVM_EXPLAIN='<options>' makes a plain run an `explain`, and
RUST_LOG turns on the VM's own logs.";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
}

pub static DEADLOCK_WATCH: PlainRun = PlainRun::new(print_deadlock);

pub fn run(args: Args) -> anyhow::Result<i32> {
    let Some(program) = args.program.prepare()? else { return Ok(0) };
    // A build starts `javac` and the like with the environment that is meant for its tests.
    let is_tool = matches!(Role::of_this_process(), Role::Tool(_));
    let report = if is_tool { None } else { explain::ReportArgs::of_the_environment()? };
    match report {
        Some(report) if !program.options.dry_run => explain::run_for_the_environment(program, report),
        _ => program.run(|options| Ok(Vm::boot_observed(options, &DEADLOCK_WATCH)?)),
    }
}

/// The program goes on waiting, as it would under `java`, whether or not the diagnosis can be written.
fn print_deadlock(deadlock: &Hazard) {
    let _ = Output::Stderr.write_styled(&deadlock.text(&Sources::new(&[]).unwrap_or_default()));
}
