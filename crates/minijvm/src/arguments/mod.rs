//! Turns `java`'s command line into one that clap can parse.
//!
//! `java` has long flags with one dash, takes options from files and the environment, and stops reading options
//! at the main class. The scanner settles those three things; what each option means is left to the grammar.

mod spelling;
mod splitting;
mod unrecognized;
mod words;

use std::{env, mem};

use anyhow::{Context, Result, bail, ensure};
use clap::Command;
use minijvm_jdk::Jdk;
use minijvm_sys::encoding;

pub use self::splitting::split_variable;
use self::words::{Word, Words};
use crate::output::{self, LauncherError};
use crate::{advice, settings};

/// Variables that hold options to go before the command line's. The launcher's is announced first, and read second.
const VM_VARIABLE: &str = "JAVA_TOOL_OPTIONS";
const LAUNCHER_VARIABLE: &str = "JDK_JAVA_OPTIONS";
/// Holds options to go after the command line's.
const OVERRIDING_VARIABLE: &str = "_JAVA_OPTIONS";

/// What `java`'s messages call the first line of a script.
const SHEBANG_LINE: &str = "this context";

pub struct Scanner<'g> {
    top: &'g Command,
    /// The subcommand, once it has been seen.
    subcommand: Option<&'g Command>,
    /// The subcommands that give way to a main class of their name.
    yielding: &'g [&'g str],
    /// The options so far, as the grammar spells them.
    options: Vec<String>,
    /// Those of the variable that goes after the command line.
    overriding: Vec<String>,
    /// The program and its arguments, or a subcommand's inputs.
    operands: Vec<String>,
    expands_files: bool,
    /// Each variable of the VM may name one `-XX:VMOptionsFile`, and so may the command line.
    has_read_options_file: bool,
    /// The last `-XX:Flags`.
    flags_file: Option<String>,
    /// Whether `-jar`, `-m` or `--source` has said that the next operand is the program, whatever its name.
    expects_program: bool,
    /// The flag that is all there is to do, such as `-version`.
    question: Option<String>,
}

impl<'g> Scanner<'g> {
    pub fn new(top: &'g Command) -> Self {
        Self {
            top,
            subcommand: None,
            yielding: &[],
            options: Vec::new(),
            overriding: Vec::new(),
            operands: Vec::new(),
            expands_files: true,
            has_read_options_file: false,
            flags_file: None,
            expects_program: false,
            question: None,
        }
    }

    /// Whether the command takes a program and its arguments, as opposed to a list of inputs.
    pub fn runs_a_program(&self) -> bool {
        self.command().get_positionals().any(|operand| operand.get_id() == "program")
    }

    /// `java` answers its older spellings of `--help` there.
    pub fn wants_help_on_stderr(&self) -> bool {
        matches!(self.question.as_deref(), Some("-help" | "-?" | "-X"))
    }

    /// The words for clap, starting with the name of this program. A `yielding` subcommand's name stands for a main
    /// class if the class path has one.
    pub fn respell(&mut self, mut words: Vec<String>, yielding: &'g [&'g str]) -> Result<Vec<String>> {
        self.yielding = yielding;
        let first = words.first().map_or("", String::as_str);
        if first.starts_with("--generate") || (first == "help" && !self.is_main_class(first)) {
            return Ok([vec![self.top.get_name().to_owned()], words].concat());
        }
        // The variables may hold the subcommand's options, or else the class path that decides whether it is one.
        self.subcommand = self.top.find_subcommand(first).filter(|_| !yielding.contains(&first));
        if self.subcommand.is_some() {
            words.remove(0);
        }
        self.scan(&launcher_options(&words), words)
    }

    /// The same for a tool such as `javac`, which has no subcommands and leaves the launcher's variable to `java`.
    pub fn respell_for_tool(&mut self, words: Vec<String>) -> Result<Vec<String>> {
        self.expects_program = true;
        self.expands_files = false;
        self.scan("", words)
    }

    fn scan(&mut self, launcher_options: &str, words: Vec<String>) -> Result<Vec<String>> {
        let before = self.scan_vm_variable(VM_VARIABLE)?;
        self.overriding = self.scan_vm_variable(OVERRIDING_VARIABLE)?;
        self.options = before;
        let place = format!("environment variable {LAUNCHER_VARIABLE}");
        self.scan_launcher_options(split_variable(launcher_options, &place)?, &place)?;
        let from_variables = self.options.len();
        self.scan_command_line(Words::new(words))?;
        // The variables are set for every VM, and must not stop a command that starts none.
        if unrecognized::declaration("--class-path", self.command()).is_none() {
            self.options.drain(..from_variables);
            self.options.retain(|option| !option.starts_with("--vm-argument="));
            self.overriding.clear();
        }

        let flags = self.flags_file.as_deref().map(flags_in).transpose()?.unwrap_or_default();
        let options = [flags, mem::take(&mut self.options), mem::take(&mut self.overriding)].concat();
        let mut respelled = vec![self.top.get_name().to_owned()];
        respelled.extend(self.subcommand.map(|command| command.get_name().into()));
        respelled.extend(unrecognized::sift(options, self.command(), self.top)?);
        if !self.operands.is_empty() {
            respelled.push("--".into());
            respelled.append(&mut self.operands);
        }
        Ok(respelled)
    }

    fn command(&self) -> &'g Command {
        self.subcommand.unwrap_or(self.top)
    }

    /// HotSpot reads these variables itself, and takes any word in them for an option.
    fn scan_vm_variable(&mut self, variable: &str) -> Result<Vec<String>> {
        let mut words = Words::new(split_variable(&picked_up(variable, ""), variable)?);
        while let Some(Word { text, .. }) = words.next(self.expands_files)? {
            let rule = "which may hold options but not the program to run";
            ensure!(!spelling::names_program(&text), "`{text}` is not allowed in {variable}, {rule}");
            self.scan_option(&text, &mut words)?;
        }
        self.has_read_options_file = false;
        Ok(mem::take(&mut self.options))
    }

    /// Options that the launcher adds to the command line's. They may not name the program.
    fn scan_launcher_options(&mut self, words: Vec<String>, place: &str) -> Result<()> {
        let mut words = Words::new(words);
        while let Some(Word { text, file }) = words.next(self.expands_files)? {
            ensure!(text.starts_with('-'), LauncherError(format!("Cannot specify main class in {place}")));
            let replaces_script = place == SHEBANG_LINE && spelling::is_question(&text);
            if spelling::names_program(&text) || replaces_script || text == "--dry-run" {
                let file = file.map(|file| format!(" in @{file}")).unwrap_or_default();
                bail!(LauncherError(format!("Option {text}{file} is not allowed in {place}")));
            }
            self.scan_option(&text, &mut words)?;
        }
        Ok(())
    }

    fn scan_command_line(&mut self, mut words: Words) -> Result<()> {
        while let Some(Word { text, file }) = words.next(self.expands_files)? {
            if text.starts_with("--source") && text.contains(' ') && file.is_none() {
                // The kernel passes all that follows the interpreter on a `#!` line as one word.
                self.scan_launcher_options(text.split_ascii_whitespace().map(Into::into).collect(), SHEBANG_LINE)?;
            } else if text.starts_with('-') && text != "--" {
                self.scan_option(&text, &mut words)?;
            } else if let Some(subcommand) = self.subcommand_called(&text) {
                self.subcommand = Some(subcommand);
            } else if text == "--" {
                self.operands.extend(words.rest());
            } else if self.runs_a_program() {
                self.operands.push(text);
                self.operands.extend(words.rest());
            } else {
                self.operands.push(text);
            }
        }
        Ok(())
    }

    fn subcommand_called(&self, word: &str) -> Option<&'g Command> {
        let may_be_one = self.subcommand.is_none() && !self.expects_program;
        self.top.find_subcommand(word).filter(|_| may_be_one && !self.is_main_class(word))
    }

    /// Whether `word` names a yielding subcommand, and also a class on the class path that has been given so far.
    fn is_main_class(&self, word: &str) -> bool {
        if !self.yielding.contains(&word) {
            return false;
        }
        let last = |name: &str| self.options.iter().chain(&self.overriding).rev().find_map(|it| it.strip_prefix(name));
        let class_path =
            last("--class-path=").map(Into::into).or_else(|| env::var_os("CLASSPATH").map(encoding::decode));
        let release = settings::find_jdk(last("--java-home=")).map_or(Jdk::NEWEST_VERSION, |jdk| jdk.version);
        advice::has_class(word, &settings::expand_class_path(&class_path.unwrap_or_default()), release)
    }

    fn scan_option(&mut self, typed: &str, words: &mut Words) -> Result<()> {
        // `java` reads no option after a question. The answer depends on this one of ours.
        if self.question.is_some() && !typed.starts_with("--java-home") {
            return Ok(());
        }
        if let Some(module) = typed.strip_prefix("--module=") {
            words.put_back(module);
            return self.scan_option("--module", words);
        }
        if let Some(path) = typed.strip_prefix("-XX:VMOptionsFile=") {
            ensure!(
                !self.has_read_options_file,
                "{typed}: only one -XX:VMOptionsFile is allowed, and it cannot name another"
            );
            self.has_read_options_file = true;
            let text = splitting::read_text(path).context("-XX:VMOptionsFile")?;
            for word in splitting::split_options_file(&text, path)?.iter().rev() {
                words.put_back(word);
            }
            return Ok(());
        }
        if let Some(path) = typed.strip_prefix("-XX:Flags=") {
            self.flags_file = Some(path.into());
        }
        if matches!(typed, "--disable-@files" | "-disable-@files") {
            self.expands_files = false;
            return Ok(());
        }
        if spelling::is_question(typed) {
            self.question = Some(typed.into());
        }
        let flag = spelling::modern(typed);
        let Some(mut option) = spelling::for_clap(&flag)? else { return Ok(()) };
        if spelling::names_program(typed) {
            let has_source = self.options.iter().any(|option| option.starts_with("--source="));
            ensure!(!has_source, LauncherError(format!("Option {typed} is not allowed with --source")));
        }
        let declared = unrecognized::declaration(&option, self.command());
        if declared.is_some_and(|declared| declared.get_action().takes_values() && !declared.is_require_equals_set()) {
            option = self.with_value(typed, option, words)?;
        } else if declared.is_none() && self.subcommand.is_some() && option != "--help" {
            // The error should name it as it was typed.
            option = flag.clone();
        }
        self.expects_program |= spelling::names_program(typed) || option.starts_with("--source=");
        self.options.extend(spelling::as_vm_argument(&flag, &option).map(|flag| format!("--vm-argument={flag}")));
        self.options.push(option);
        Ok(())
    }

    /// Joins an option to its value, which is the next word unless it has one already.
    fn with_value(&self, typed: &str, option: String, words: &mut Words) -> Result<String> {
        let (name, value) = match option.split_once('=') {
            Some((name, value)) => (name, Some(value.to_owned())),
            None => (&*option, words.next(self.expands_files)?.map(|word| word.text)),
        };
        if let Some(wanted) = spelling::value_wanted_by(name) {
            let is_next_word = name == option;
            let is_given = match value.as_deref() {
                None => false,
                Some("") => name == "--class-path",
                Some(value) => !(is_next_word && value.starts_with('-')),
            };
            if !is_given {
                let problem = format!("{typed} requires {wanted}");
                // `java` refuses them all, but a command line that once ran must go on running.
                ensure!(value.is_some() && spelling::may_be_doubtful(name), LauncherError(problem));
                output::warn(&problem);
            }
        }
        Ok(format!("{name}={}", value.with_context(|| format!("{typed} needs a value after it"))?))
    }
}

/// `words`, with the words of each argument file in place of its `@file`.
pub fn expand_files(words: Vec<String>) -> Result<Vec<String>> {
    let (mut words, mut expanded) = (Words::new(words), Vec::new());
    while let Some(word) = words.next(true)? {
        expanded.push(word.text);
    }
    Ok(expanded)
}

/// The options in a file of `-XX:Flags`, which has them without their `-XX:`.
fn flags_in(path: &str) -> Result<Vec<String>> {
    let flags = splitting::split_flags_file(&splitting::read_text(path).context("-XX:Flags")?);
    Ok(flags.iter().flat_map(|flag| [format!("--vm-argument={flag}"), format!("-XX:{flag}")]).collect())
}

/// The value of a variable, which is announced as `java` does if it is set.
fn picked_up(variable: &str, prefix: &str) -> String {
    let Some(value) = env::var_os(variable).map(encoding::decode) else { return String::new() };
    output::print_note(&format!("{prefix}Picked up {variable}: {value}"));
    value
}

/// JDK 8's launcher doesn't read the variable, so scripts such as Tomcat's put module options there for any JDK.
fn launcher_options(words: &[String]) -> String {
    let java_home = words.iter().enumerate().find_map(|(index, word)| match word.strip_prefix("--java-home")? {
        "" => words.get(index + 1).map(String::as_str),
        value => value.strip_prefix('='),
    });
    if env::var_os(LAUNCHER_VARIABLE).is_none() || settings::find_jdk(java_home).is_ok_and(|jdk| !jdk.has_modules()) {
        return String::new();
    }
    picked_up(LAUNCHER_VARIABLE, "NOTE: ")
}
