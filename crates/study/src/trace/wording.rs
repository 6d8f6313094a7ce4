//! What a trace says of the VM's events, and of itself.

use minijvm_explain::terminal::{counted, listed};

use super::model::{Cut, Trace, What};

const MOST_STATICS_LISTED: usize = 8;

impl Trace {
    /// One sentence. A step has none.
    pub(super) fn sentence(&self, what: &What) -> Option<String> {
        let name = |&class: &usize| &self.classes[class].name;
        Some(match what {
            What::Step { .. } => return None,
            What::Ask { loader, name, call: "findClass" } => format!("loader {loader} looks for {name} itself"),
            What::Ask { loader, name, .. } => format!("loader {loader} is asked for {name}"),
            What::Define { class, source } => {
                let source = source.as_ref().map(|source| format!(", from {source}")).unwrap_or_default();
                format!("{} is defined by loader {}{source}", name(class), self.classes[*class].loader)
            }
            What::Verify { class } => format!("{} is verified", name(class)),
            What::Prepare { class, statics } if statics.is_empty() => format!("{} is prepared", name(class)),
            What::Prepare { class, statics } => {
                let values: Vec<_> = statics.iter().map(|it| format!("{} = {}", it.name, it.value)).collect();
                format!("{} is prepared: {}", name(class), listed(&values, MOST_STATICS_LISTED))
            }
            What::Resolve { class, index, target } => format!("{} resolves #{index} to {target}", name(class)),
            What::Initialize { class, trigger } => format!("{} must be initialized: {trigger}", name(class)),
            What::Reenter { class } => {
                format!("{} is used as it is, because this thread is still initializing it", name(class))
            }
            What::ClinitStart { class } => format!("{}.<clinit> starts", name(class)),
            What::ClinitEnd { class } => format!("{}.<clinit> ends", name(class)),
            What::Initialized { class } => format!("{} is initialized", name(class)),
            What::Failed { class, exception } => format!("{} fails to initialize: {exception}", name(class)),
            What::EarlyRead { class, field, value, .. } => {
                format!("{}.{field} is read before it is set, and is still {value}", name(class))
            }
            What::Static { class, field, value, previous, .. } if value == previous => {
                format!("{}.{field} is set to {value}", name(class))
            }
            What::Static { class, field, value, previous, .. } => {
                format!("{}.{field} changes from {previous} to {value}", name(class))
            }
            What::Unwind { method, exception } => format!("{} is unwound by {exception}", self.method_name(*method)),
            What::Catch { method, exception, finally: true } => {
                format!("{} cleans up, as for `finally`, after {exception}", self.method_name(*method))
            }
            What::Catch { method, exception, .. } => format!("{} catches {exception}", self.method_name(*method)),
            What::Output { stream, written } => format!("{stream} gets {written:?}"),
            What::NotStepped { name, reason } => format!("{name} runs without steps, because {reason}"),
        })
    }

    /// Says that the recording ended before the program did, if it did.
    pub fn limit_note(&self) -> Option<String> {
        let amount = match self.cut? {
            Cut::Steps => counted(self.steps, "step"),
            Cut::OtherEvents(count) => format!("{count} events that are no steps"),
        };
        Some(format!("the recording ended at its limit of {amount}, and the program went on; see --limit and --only"))
    }

    pub fn filter_warning(&self) -> Option<String> {
        let names = listed(&self.unmatched, self.unmatched.len());
        let rule = "name them in full, as in com.example.Main.run; the JDK's own are never traced";
        (!self.unmatched.is_empty()).then(|| format!("--only {names} matched no loaded class or method: {rule}"))
    }

    pub(super) fn totals(&self) -> String {
        let parts = [(self.methods.len(), "method"), (self.classes.len(), "class"), (self.threads.len(), "thread")];
        let [methods, classes, threads] = parts.map(|(count, noun)| counted(count, noun));
        format!("{} in {methods}, {classes}, {threads}", counted(self.steps, "step"))
    }

    /// Tells how to get names, if there were locals and none had one.
    pub(super) fn naming_hint(&self) -> Option<&'static str> {
        let has_locals =
            self.events.iter().any(|it| matches!(&it.what, What::Step { locals, .. } if !locals.is_empty()));
        let has_names = self.methods.iter().any(|method| !method.variables.is_empty());
        (has_locals && !has_names).then_some("locals have names in classes that were compiled by `javac -g`")
    }
}
