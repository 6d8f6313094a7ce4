//! The readers of what people type: argument files, variables, files of flags, and diagnostic commands.
#![no_main]
#![allow(dead_code, reason = "these modules are private to their crates, and so are compiled here whole")]

#[path = "../../../crates/agents/src/commands/arguments.rs"]
mod diagnostic;
#[path = "../../../crates/minijvm/src/arguments/splitting.rs"]
mod splitting;

/// What `splitting` needs of the command line's crate.
mod output {
    #[derive(Debug, thiserror::Error)]
    #[error("{0}")]
    pub struct LauncherError(pub String);
}

use std::hint::black_box;

use diagnostic::{Arguments, Form, Parameter};

const PARAMETERS: [Parameter; 5] = [
    Parameter { name: "-s", form: Form::Switch(false), description: "" },
    Parameter { name: "-n", form: Form::Number, description: "" },
    Parameter { name: "w", form: Form::Word, description: "" },
    Parameter { name: "file", form: Form::Mandatory, description: "" },
    Parameter { name: "more", form: Form::Optional, description: "" },
];

/// A word as an argument file would quote it.
fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r"))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let words = splitting::split_argument_file(text);
    let written_again: Vec<_> = words.iter().map(|word| quoted(word)).collect();
    assert_eq!(splitting::split_argument_file(&written_again.join(" ")), words);

    black_box(splitting::split_variable(text, "a variable").is_ok());
    black_box(splitting::split_options_file(text, "a file").is_ok());
    black_box(splitting::split_flags_file(text));

    if let Ok(words) = diagnostic::words(text)
        && let Ok(arguments) = Arguments::parse(&PARAMETERS, &words)
    {
        assert!(arguments.get("file").is_some());
    }
});
