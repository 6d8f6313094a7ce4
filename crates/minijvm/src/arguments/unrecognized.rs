//! Options that the command doesn't have.

use anyhow::{Result, bail};
use clap::{Arg, Command};
use minijvm_explain::suggest;

use crate::output::LauncherError;
use crate::settings::ignores_unrecognized;

/// The usual flags of `java` that the grammar spells in another way.
const ONE_DASH_FLAGS: [&str; 9] =
    ["-cp", "-classpath", "-jar", "-version", "-showversion", "-verbose", "-ea", "-enableassertions", "-server"];

/// The grammar's entry for an option, which may have its value after `=`.
pub fn declaration<'g>(option: &str, command: &'g Command) -> Option<&'g Arg> {
    let name = name_of(option);
    command.get_arguments().find(|argument| match (name.strip_prefix("--"), argument.get_short()) {
        // These two have their value joined to them, and never take the next word.
        (_, Some('D' | 'X')) => false,
        (Some(long), _) => argument.get_long() == Some(long),
        (None, Some(short)) => name.chars().eq(['-', short]),
        (None, None) => false,
    })
}

/// Refuses the first unknown option, or drops them all under `-XX:+IgnoreUnrecognizedVMOptions`, wherever that stands.
pub fn sift(mut options: Vec<String>, command: &Command, top: &Command) -> Result<Vec<String>> {
    // What follows `-X` is judged with the settings.
    let is_known = |option: &String| {
        option.starts_with("-D")
            || option.starts_with("-X")
            || matches!(&**option, "-h" | "--help")
            || declaration(option, command).is_some()
    };
    if ignores_unrecognized(options.iter().filter_map(|option| option.strip_prefix("-X"))) {
        options.retain(is_known);
    } else if let Some(option) = options.iter().find(|option| !is_known(option)) {
        bail!(LauncherError(format!("Unrecognized option: {option}; {}", advice(option, command, top))));
    }
    Ok(options)
}

fn advice(option: &str, command: &Command, top: &Command) -> String {
    if !option.starts_with('-') {
        return "the VM's variables hold only options, and no program or comment".into();
    }
    if let Some(owner) = top.get_subcommands().find(|other| declaration(option, other).is_some()) {
        return format!("it is an option of `minijvm {}`", owner.get_name());
    }
    let visible = command.get_arguments().filter(|argument| !argument.is_hide_set());
    let long = visible.filter_map(Arg::get_long).chain(["help"]).map(|name| format!("--{name}"));
    let runs_a_program = declaration("--jar", command).is_some();
    let is_usable = |flag: &&str| runs_a_program || !matches!(*flag, "-jar" | "-version" | "-showversion");
    let names: Vec<_> = ONE_DASH_FLAGS.into_iter().filter(is_usable).map(String::from).chain(long).collect();
    match suggest::nearest(name_of(option), names.iter().map(String::as_str)) {
        Some(name) => format!("did you mean {name}{}?", value_hint(option, name)),
        None if command.get_name() == top.get_name() => "`minijvm --help` lists the options".into(),
        None => format!("`minijvm help {}` lists the options", command.get_name()),
    }
}

/// A flag with one dash takes its value as the next word.
fn value_hint(option: &str, suggested: &str) -> &'static str {
    if option.contains('=') && matches!(suggested, "-cp" | "-classpath" | "-jar") {
        " with a space after it"
    } else {
        ""
    }
}

fn name_of(option: &str) -> &str {
    option.split_once('=').map_or(option, |(name, _)| name)
}
