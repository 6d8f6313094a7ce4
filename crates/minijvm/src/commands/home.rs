//! `minijvm home`: makes a `JAVA_HOME` whose programs are minijvm.

use anyhow::Context;
use minijvm_explain::terminal;
use minijvm_sys::encoding;

use crate::output::{self, Output};
use crate::{home, settings};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A new or empty folder, or a home to make again
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    folder: String,
    /// The JDK to link to [default: the bundled runtime, JAVA_HOME, or the owner of `java` on PATH]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    java_home: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<i32> {
    let jdk = settings::find_jdk(args.java_home.as_deref())?;
    if let Some(java) = &jdk.stands_in_for {
        output::warn(&format!("`java` on PATH ({}) belongs to no supported JDK, so another is used", java.display()));
    }
    let folder = home::make(encoding::encode(&args.folder).as_ref(), &jdk);
    let folder = folder.with_context(|| format!("cannot make a home in {}", args.folder))?;
    let (version, installation) = (&jdk.full_version, encoding::decode(&jdk.installation));
    let lines = [
        format!("Made a home that runs JDK {version} ({installation}) on minijvm. To use it:"),
        String::new(),
        format!("    export JAVA_HOME={}", home::quoted(&folder)),
        "    export PATH=\"$JAVA_HOME/bin:$PATH\"".into(),
        String::new(),
        "Maven and Gradle need only the first line. Make the home again after you update minijvm.".into(),
    ];
    Output::Stdout.write(&lines.map(|line| format!("{}\n", terminal::printable(&line))).concat())?;
    Ok(0)
}
