//! `jshell` runs snippets in a second VM, which it drives through the debugger interface. minijvm has none, so the
//! snippets run in `jshell`'s own VM, and that takes the options that were meant for the second one.

use super::tools::CLASS_PATH_OPTIONS;

/// The options, beside the class path, that `jshell` hands on to the VM of the snippets.
const MODULE_OPTIONS: [&str; 2] = ["--module-path", "--add-modules"];

/// Adds the choice of engine to `jshell`'s `words`, unless they have one, and returns the options for the VM.
pub fn run_snippets_locally(words: &mut Vec<String>) -> Vec<String> {
    let name_of = |word: &str| word.split('=').next().unwrap_or_default().to_owned();
    if words.iter().any(|word| matches!(&*name_of(word), "--execution" | "-execution")) {
        return Vec::new();
    }
    let mut options = Vec::new();
    let mut rest = words.iter();
    while let Some(word) = rest.next() {
        let name = name_of(word);
        let mut value = || word.split_once('=').map(|(_, value)| value).or_else(|| rest.next().map(String::as_str));
        if let Some(option) = word.strip_prefix("-R") {
            options.extend(if option.is_empty() { value() } else { Some(option) }.map(String::from));
        } else if CLASS_PATH_OPTIONS.contains(&&*name) {
            options.extend(value().map(|path| format!("--class-path={path}")));
        } else if MODULE_OPTIONS.contains(&&*name) {
            options.extend(value().map(|value| format!("{name}={value}")));
        } else if name == "--add-exports" {
            let to_snippets = |package: &str| if package.contains('=') { "" } else { "=ALL-UNNAMED" };
            options.extend(value().map(|package| format!("{name}={package}{}", to_snippets(package))));
        } else if name == "--enable-preview" {
            options.push(name);
        }
    }
    words.insert(0, "--execution=local".into());
    options
}
