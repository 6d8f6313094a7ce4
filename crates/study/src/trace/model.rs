//! A trace as plain data. Threads, classes and methods go by their places in its lists.

use serde::Serialize;

#[derive(Default)]
pub struct Trace {
    /// No two are alike.
    pub(super) threads: Vec<String>,
    pub(super) classes: Vec<TracedClass>,
    pub(super) methods: Vec<TracedMethod>,
    pub(super) events: Vec<Event>,
    pub(super) steps: usize,
    /// Why the recording ended before the program did.
    pub(super) cut: Option<Cut>,
    /// The names in `--only` that no class has matched.
    pub(super) unmatched: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Cut {
    Steps,
    /// There were this many events that are no steps.
    OtherEvents(usize),
}

#[derive(Serialize)]
pub(super) struct TracedClass {
    pub name: String,
    pub loader: String,
}

#[derive(Serialize)]
pub(super) struct TracedMethod {
    pub class: usize,
    pub name: String,
    pub descriptor: String,
    /// `Main.area(int, int)`.
    pub title: String,
    pub file: Option<String>,
    pub code: Vec<Bytecode>,
    pub variables: Vec<Variable>,
}

#[derive(Serialize)]
pub(super) struct Bytecode {
    pub offset: u16,
    pub line: Option<u16>,
    #[serde(skip)]
    pub mnemonic: &'static str,
    /// With its operands.
    pub text: String,
    pub meaning: String,
}

/// A local that has a name from the offset `start` until just before `end`.
#[derive(Serialize)]
pub(super) struct Variable {
    pub local: u16,
    pub name: String,
    pub start: u32,
    pub end: u32,
}

pub(super) fn variable_name(variables: &[Variable], local: usize, offset: u16) -> Option<&str> {
    let fits = |it: &&Variable| usize::from(it.local) == local && (it.start..it.end).contains(&offset.into());
    variables.iter().find(fits).map(|variable| variable.name.as_str())
}

#[derive(Serialize)]
pub(super) struct Event {
    #[serde(flatten)]
    pub what: What,
    pub thread: usize,
    /// How many of the thread's frames are of traced methods.
    pub depth: usize,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum What {
    /// `at` is a place in the method's `code`. A local that has no value is empty.
    Step {
        method: usize,
        at: usize,
        stack: Vec<String>,
        locals: Vec<String>,
    },
    /// `call` is `loadClass` or `findClass`.
    Ask {
        loader: String,
        name: String,
        call: &'static str,
    },
    Define {
        class: usize,
        source: Option<String>,
    },
    Verify {
        class: usize,
    },
    Prepare {
        class: usize,
        statics: Vec<Static>,
    },
    Resolve {
        class: usize,
        index: u16,
        target: String,
    },
    Initialize {
        class: usize,
        trigger: String,
    },
    /// The thread uses a class that it is still initializing.
    Reenter {
        class: usize,
    },
    ClinitStart {
        class: usize,
    },
    ClinitEnd {
        class: usize,
    },
    Initialized {
        class: usize,
    },
    Failed {
        class: usize,
        exception: String,
    },
    /// Here and in the next, `slot` is the field's place among the statics that were prepared.
    EarlyRead {
        class: usize,
        slot: usize,
        field: String,
        value: String,
    },
    Static {
        class: usize,
        slot: usize,
        field: String,
        value: String,
        previous: String,
    },
    Unwind {
        method: usize,
        exception: String,
    },
    /// `finally` is for a handler of any exception, as a `finally` or a `synchronized` block has.
    Catch {
        method: usize,
        exception: String,
        finally: bool,
    },
    Output {
        stream: &'static str,
        written: String,
    },
    NotStepped {
        name: String,
        reason: String,
    },
}

#[derive(Serialize)]
pub(super) struct Static {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub value: String,
}

impl Trace {
    /// `Main.area`.
    pub(super) fn method_name(&self, method: usize) -> String {
        format!("{}.{}", self.classes[self.methods[method].class].name, self.methods[method].name)
    }
}
