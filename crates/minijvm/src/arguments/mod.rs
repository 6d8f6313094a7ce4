//! Turns `java`'s command line into one that clap can parse.
//!
//! `java` has long flags with one dash, takes options from files and the environment, and stops reading options
//! at the main class. The scanner settles those three things; what each option means is left to the grammar.

mod splitting;

use std::collections::VecDeque;

use anyhow::{Context, Result, bail, ensure};
use clap::Command;

use crate::output;

/// Variables that hold options to go before the command line's. The launcher's is announced first, and read second.
const VM_VARIABLE: &str = "JAVA_TOOL_OPTIONS";
const LAUNCHER_VARIABLE: &str = "JDK_JAVA_OPTIONS";
/// Holds options to go after the command line's.
const OVERRIDING_VARIABLE: &str = "_JAVA_OPTIONS";

/// Long options that the VM sees, and so `RuntimeMXBean.getInputArguments` lists. The rest are the launcher's.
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

pub struct Scanner<'g> {
    top: &'g Command,
    /// The subcommand, once it has been seen.
    subcommand: Option<&'g Command>,
    pending: VecDeque<Word>,
    expands_files: bool,
    has_read_options_file: bool,
    /// Whether `-jar` or `-m` has said that the next operand is the program, whatever its name.
    expects_program: bool,
    respelled: Vec<String>,
}

struct Word {
    text: String,
    /// Files do not nest, so `@` is an ordinary letter in a word that came from one.
    from_file: bool,
}

impl<'g> Scanner<'g> {
    pub fn new(top: &'g Command) -> Self {
        let (pending, has_read_options_file, expects_program, respelled) = Default::default();
        Self { top, subcommand: None, pending, expands_files: true, has_read_options_file, expects_program, respelled }
    }

    /// Whether the command takes a program and its arguments, as opposed to a list of inputs.
    pub fn runs_a_program(&self) -> bool {
        self.command().get_positionals().any(|operand| operand.get_id() == "program")
    }

    /// The words for clap, starting with the name of this program.
    pub fn respell(&mut self, words: Vec<String>) -> Result<Vec<String>> {
        if words.first().is_none_or(|first| first == "help" || first.starts_with("--generate")) {
            self.respelled = words;
        } else {
            self.subcommand = self.top.find_subcommand(&words[0]);
            let launcher_options = picked_up(LAUNCHER_VARIABLE, "NOTE: ");
            let first = self.respell_variable(VM_VARIABLE, &picked_up(VM_VARIABLE, ""))?;
            let second = self.respell_variable(LAUNCHER_VARIABLE, &launcher_options)?;
            let overriding = self.respell_variable(OVERRIDING_VARIABLE, &picked_up(OVERRIDING_VARIABLE, ""))?;
            self.respelled = [first, second].concat();
            self.queue(words.into_iter().skip(self.subcommand.is_some().into()));
            self.scan_command_line()?;
            let end = self.respelled.iter().position(|word| word == "--").unwrap_or(self.respelled.len());
            self.respelled.splice(end..end, overriding);
        }
        let names = [Some(self.top), self.subcommand].into_iter().flatten().map(|command| command.get_name().into());
        Ok(names.chain(self.respelled.drain(..)).collect())
    }

    fn command(&self) -> &'g Command {
        self.subcommand.unwrap_or(self.top)
    }

    fn queue(&mut self, words: impl IntoIterator<Item = String>) {
        self.pending.extend(words.into_iter().map(|text| Word { text, from_file: false }));
    }

    fn respell_variable(&mut self, variable: &str, options: &str) -> Result<Vec<String>> {
        self.scan_variable(options).with_context(|| format!("in {variable}"))?;
        Ok(std::mem::take(&mut self.respelled))
    }

    fn scan_variable(&mut self, options: &str) -> Result<()> {
        self.queue(splitting::split_variable(options)?);
        while let Some(word) = self.next_word()? {
            if word.starts_with('-') {
                self.scan_option(&word)?;
            }
            if !word.starts_with('-') || self.expects_program {
                bail!("`{word}` is not allowed: the variable may hold options, but not the program to run");
            }
        }
        Ok(())
    }

    fn scan_command_line(&mut self) -> Result<()> {
        while let Some(word) = self.next_word()? {
            if word.starts_with('-') && word != "--" {
                self.scan_option(&word)?;
            } else if let Some(subcommand) = self.subcommand_called(&word) {
                self.subcommand = Some(subcommand);
            } else if word == "--" || self.runs_a_program() {
                self.respelled.push("--".into());
                self.respelled.extend((word != "--").then_some(word));
                self.respelled.extend(self.pending.drain(..).map(|word| word.text));
            } else {
                self.respelled.push(word);
            }
        }
        Ok(())
    }

    fn subcommand_called(&self, word: &str) -> Option<&'g Command> {
        self.top.find_subcommand(word).filter(|_| self.subcommand.is_none() && !self.expects_program)
    }

    /// The next word, with `@file` replaced by the file's words.
    fn next_word(&mut self) -> Result<Option<String>> {
        while let Some(word) = self.pending.pop_front() {
            match word.text.strip_prefix('@').filter(|_| self.expands_files && !word.from_file) {
                None | Some("") => return Ok(Some(word.text)),
                Some(literal) if literal.starts_with('@') => return Ok(Some(literal.into())),
                Some(path) => self.insert_file(path)?,
            }
        }
        Ok(None)
    }

    /// Makes the file's words the next ones.
    fn insert_file(&mut self, path: &str) -> Result<()> {
        for text in splitting::read_argument_file(path)?.into_iter().rev() {
            self.pending.push_front(Word { text, from_file: true });
        }
        Ok(())
    }

    fn scan_option(&mut self, typed: &str) -> Result<()> {
        if let Some(module) = typed.strip_prefix("--module=") {
            self.pending.push_front(Word { text: module.into(), from_file: true });
            return self.scan_option("--module");
        }
        if let Some(path) = typed.strip_prefix("-Djava.class.path=") {
            return self.scan_option(&format!("--class-path={path}"));
        }
        if let Some(path) = typed.strip_prefix("-XX:VMOptionsFile=") {
            ensure!(!std::mem::replace(&mut self.has_read_options_file, true), "only one -XX:VMOptionsFile is allowed");
            return self.insert_file(path);
        }
        if matches!(typed, "--disable-@files" | "-disable-@files") {
            self.expands_files = false;
            return Ok(());
        }
        let Some(mut option) = self.clap_spelling(typed)? else { return Ok(()) };
        self.expects_program |= matches!(&*option, "--jar" | "--module");
        if self.takes_next_word(&option) {
            let value = self.next_word()?.with_context(|| format!("{typed} needs a value after it"))?;
            option = format!("{option}={value}");
        }
        if ["-D", "-X", "-verbose"].iter().any(|prefix| typed.starts_with(prefix)) || option.starts_with("--assert") {
            self.respelled.push(format!("--vm-argument={typed}"));
        } else if VM_OPTIONS.iter().any(|prefix| option.starts_with(prefix)) {
            self.respelled.push(format!("--vm-argument={option}"));
        }
        self.respelled.push(option);
        Ok(())
    }

    /// How the grammar spells a flag, or `None` for one that means nothing here.
    fn clap_spelling(&self, typed: &str) -> Result<Option<String>> {
        let (name, value) = typed.split_once(':').map_or((typed, None), |(name, value)| (name, Some(value)));
        let assertions = |kind| format!("--assertions={kind}:{}", value.unwrap_or_default());
        Ok(Some(match name {
            "-X" | "-?" | "-help" | "--help-extra" => "--help".into(),
            "-D" | "-server" | "-client" | "-zero" => return Ok(None),
            "-XshowSettings" => format!("--show-settings={typed}"),
            _ if ["--", "-D", "-X"].iter().any(|prefix| name.starts_with(prefix)) => typed.into(),
            "-cp" | "-classpath" if value.is_none() => "--class-path".into(),
            "-p" if value.is_none() => "--module-path".into(),
            "-m" => "--module".into(),
            "-d" => "--describe-module".into(),
            "-jar" => "--jar".into(),
            "-version" => "--version-on-stderr".into(),
            "-showversion" => "--show-version-on-stderr".into(),
            "-ea" | "-enableassertions" => assertions("on"),
            "-da" | "-disableassertions" => assertions("off"),
            "-esa" | "-enablesystemassertions" => assertions("system-on"),
            "-dsa" | "-disablesystemassertions" => assertions("system-off"),
            "-verbose" => format!("--verbose={}", value.unwrap_or("class")),
            _ if is_old_size(typed) => format!("-X{}", &typed[1..]),
            "-verbosegc" => "--verbose=gc".into(),
            "-verify" => "-Xverify:all".into(),
            "-noverify" => "-Xverify:none".into(),
            "-javaagent" | "-agentlib" | "-agentpath" => {
                bail!("{name} is not supported: minijvm has no agent or debugger interface; remove `{typed}`")
            }
            "-splash" => bail!("-splash is not supported: minijvm runs headless programs; remove `{typed}`"),
            _ if name == "-h" || self.option(typed).is_some() => typed.into(),
            _ => bail!("unrecognized option `{typed}`; `minijvm --help` lists the options"),
        }))
    }

    fn takes_next_word(&self, option: &str) -> bool {
        self.option(option).is_some_and(|option| option.get_action().takes_values() && !option.is_require_equals_set())
    }

    fn option(&self, word: &str) -> Option<&'g clap::Arg> {
        self.command().get_arguments().find(|option| match word.strip_prefix("--") {
            Some(long) => option.get_long() == Some(long),
            None => option.get_short().is_some_and(|short| word.chars().eq(['-', short])),
        })
    }
}

/// Whether `flag` is `-Xmx`, `-Xms` or `-Xss` without its `X`, as old scripts have them.
fn is_old_size(flag: &str) -> bool {
    let size = ["-mx", "-ms", "-ss"].iter().find_map(|name| flag.strip_prefix(name));
    size.is_some_and(|size| size.starts_with(|first: char| first.is_ascii_digit()))
}

/// The value of a variable, which is announced as `java` does if it is set.
fn picked_up(variable: &str, prefix: &str) -> String {
    let value = std::env::var_os(variable).unwrap_or_default().to_string_lossy().into_owned();
    if !value.is_empty() {
        output::print_note(&format!("{prefix}Picked up {variable}: {value}"));
    }
    value
}
