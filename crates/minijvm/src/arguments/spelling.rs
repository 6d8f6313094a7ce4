//! What `java` calls its flags, and what the grammar calls them.

use anyhow::{Result, bail};

use crate::output;

/// Long options that the VM sees. The rest are the launcher's.
const VM_OPTIONS: [&str; 9] = [
    "--add-",
    "--enable-",
    "--finalization",
    "--illegal-",
    "--limit-modules",
    "--module-path",
    "--patch-module",
    "--sun-misc-",
    "--upgrade-module-path",
];

/// Whether the flag says what kind of program the next operand is.
pub fn names_program(typed: &str) -> bool {
    matches!(typed, "-jar" | "--jar" | "-m" | "--module") || typed.starts_with("--module=")
}

/// Whether the flag asks for help or a version, which is then all that the launcher does.
pub fn is_question(typed: &str) -> bool {
    matches!(typed, "-h" | "-?" | "-help" | "--help" | "-X" | "--help-extra")
        || matches!(typed, "-version" | "--version" | "-fullversion" | "--full-version")
}

/// The flag that the launcher hands to the VM for an older or shorter one.
pub fn modern(typed: &str) -> String {
    match typed {
        "-verbosegc" => "-verbose:gc".into(),
        "-verify" | "-Xfuture" => "-Xverify:all".into(),
        "-verifyremote" => "-Xverify:remote".into(),
        "-noverify" => "-Xverify:none".into(),
        "-Xdiag" => "-Dsun.java.launcher.diag=true".into(),
        _ if matches!(typed, "-debug" | "-noclassgc") || is_old_size(typed) => format!("-X{}", &typed[1..]),
        _ => typed.into(),
    }
}

/// Whether `flag` is `-Xmx`, `-Xms` or `-Xss` without its `X`, as old scripts have them.
fn is_old_size(flag: &str) -> bool {
    let size = ["-mx", "-ms", "-ss"].iter().find_map(|name| flag.strip_prefix(name));
    size.is_some_and(|size| size.starts_with(|first: char| first.is_ascii_digit()))
}

/// How the grammar spells a flag, or `None` for one that means nothing here. An unknown flag stays as it is.
pub fn for_clap(flag: &str) -> Result<Option<String>> {
    if let Some(path) = flag.strip_prefix("-Djava.class.path=") {
        return Ok(Some(format!("--class-path={path}")));
    }
    let (name, value) = flag.split_once(':').map_or((flag, None), |(name, value)| (name, Some(value)));
    let assertions = |kind| format!("--assertions={kind}:{}", value.unwrap_or_default());
    Ok(Some(match (name, value) {
        ("-X" | "-?" | "-help" | "--help-extra", None) => "--help".into(),
        ("-D" | "-Djava.class.path" | "-native", None) | ("-server" | "-client" | "-zero" | "-d64", _) => {
            return Ok(None);
        }
        ("-checksource" | "-cs" | "-noasyncgc", None) => {
            output::warn(&format!("{flag} is obsolete, and is ignored"));
            return Ok(None);
        }
        ("-cp" | "-classpath", None) => "--class-path".into(),
        ("-p", None) => "--module-path".into(),
        ("-m", None) => "--module".into(),
        ("-d", None) => "--describe-module".into(),
        ("-jar", None) => "--jar".into(),
        ("-version", _) => "--version-on-stderr".into(),
        ("-showversion", _) => "--show-version-on-stderr".into(),
        ("-fullversion", None) => "--full-version-on-stderr".into(),
        ("-XshowSettings", _) => format!("--show-settings={flag}"),
        ("-ea" | "-enableassertions", _) => assertions("on"),
        ("-da" | "-disableassertions", _) => assertions("off"),
        ("-esa" | "-enablesystemassertions", _) => assertions("system-on"),
        ("-dsa" | "-disablesystemassertions", _) => assertions("system-off"),
        ("-verbose", _) => format!("--verbose={}", value.filter(|subject| !subject.is_empty()).unwrap_or("class")),
        ("-javaagent", None | Some("")) => bail!("-javaagent needs a jar, as in -javaagent:agent.jar"),
        ("-javaagent", Some(agent)) => format!("--javaagent={agent}"),
        // `-javaagent` is short for this.
        ("-agentlib", Some(agent)) if agent.starts_with("instrument=") => {
            agent.replacen("instrument", "--javaagent", 1)
        }
        ("-agentlib" | "-agentpath", _) => bail!(
            "{name} is not supported: minijvm runs no native agents, and so no debugger (JDWP); remove `{flag}`, or \
             debug on `java`"
        ),
        ("-splash", _) => bail!("-splash is not supported: minijvm runs headless programs; remove `{flag}`"),
        _ => flag.into(),
    }))
}

/// What `java` says is missing if one of its options has no value.
pub fn value_wanted_by(option: &str) -> Option<&'static str> {
    match option {
        "--class-path" => Some("class path specification"),
        "--module-path" | "--upgrade-module-path" => Some("module path specification"),
        "--describe-module" => Some("module name"),
        "--source" => Some("source version"),
        "--limit-modules" | "--patch-module" | "--enable-native-access" => Some("modules to be specified"),
        _ => option.starts_with("--add-").then_some("modules to be specified"),
    }
}

/// Whether the JDK boots if this option's value is empty or looks like an option.
pub fn may_be_doubtful(option: &str) -> bool {
    !matches!(option, "--add-exports" | "--add-opens" | "--add-reads" | "--patch-module")
}

/// How `RuntimeMXBean.getInputArguments` lists `flag`, which the grammar spells as `option`.
pub fn as_vm_argument(flag: &str, option: &str) -> Option<String> {
    let starts_with = |prefixes: &[&str]| prefixes.iter().any(|prefix| option.starts_with(prefix));
    if starts_with(&["-Dsun.java.command", "-Dsun.java.launcher"]) {
        None
    } else if starts_with(&["-D", "-X", "--verbose", "--assertions", "--javaagent"]) {
        Some(flag.into())
    } else if let Some(version) = option.strip_prefix("--source=") {
        Some(format!("-Djdk.internal.javac.source={version}"))
    } else {
        starts_with(&VM_OPTIONS).then(|| option.into())
    }
}
