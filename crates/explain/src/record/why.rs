//! `--why CLASS`: what initialized a class, or why nothing did.

use std::borrow::Cow;
use std::collections::HashSet;

use minijvm_classfile::ClassFile;
use minijvm_classpath::ClassPath;
use minijvm_loader::{Class, Resolved, Revision};

use super::identities::State;
use crate::journal::{Attempt, Journal};
use crate::naming::{dotted, spellings};
use crate::report::{Note, Outcome, Why};
use crate::suggest;
use crate::terminal::listed;

/// How many constants an answer lists.
const NAMES_SHOWN: usize = 5;

/// Whether `typed` is `class`, with `.`, `/` or `$` between its parts, or is the name of its class file.
pub(super) fn names(typed: &str, class: &str) -> bool {
    let separators = ['.', '/', '$'];
    typed.strip_suffix(".class").unwrap_or(typed).split(separators).eq(class.split(separators))
}

/// One answer for each class that `typed` names. `live` has the classes that are not unloaded.
pub(super) fn answer(state: &State, live: &[Class], class_path: &ClassPath, typed: &str) -> Vec<Why> {
    let journal = &state.journal;
    let copies = journal.classes().filter(|(_, record)| names(typed, &record.name));
    let answers: Vec<_> = copies
        .map(|(id, record)| {
            let class = live.iter().copied().find(|&class| state.known_class(class) == Some(id));
            let (status, verdict, mut notes) = match journal.attempt(id) {
                Some(attempt) => initialized(journal, attempt),
                None => not_initialized(class, live),
            };
            notes.extend(class.as_ref().and_then(Class::file).and_then(constants));
            Why {
                class: record.name.clone(),
                loader: Some(journal.loader_name(record.loader)),
                status,
                summary: format!("{}{} {verdict}", record.name, journal.loader_remark(id)),
                notes,
                stack: journal.attempt(id).map(|attempt| attempt.stack.clone()).unwrap_or_default(),
            }
        })
        .collect();
    if answers.is_empty() { vec![never_loaded(journal, class_path, typed)] } else { answers }
}

fn initialized(journal: &Journal, attempt: &Attempt) -> (&'static str, String, Vec<Note>) {
    let (status, verb) = match attempt.outcome {
        Outcome::Done => ("initialized", "was initialized"),
        Outcome::Failed => ("failed", "failed to initialize"),
        Outcome::Unfinished => ("unfinished", "is still being initialized"),
    };
    let reason = match (attempt.cause.trigger, journal.parent_of(attempt)) {
        ("launch", _) => "as the main class".to_owned(),
        ("vm", _) => "because the VM needed it".to_owned(),
        (relation, Some(subclass)) if attempt.cause.is_supertype() => format!("as a {relation} of {}", subclass.name),
        _ => format!("because of {}", attempt.cause.label()),
    };
    (status, format!("{verb} on thread \"{}\", {reason}", attempt.thread_name), Vec::new())
}

fn not_initialized(class: Option<Class>, live: &[Class]) -> (&'static str, String, Vec<Note>) {
    let inherited = class.map(|class| inherited_uses(class, live)).unwrap_or_default();
    let has_array = class.is_some_and(|class| class.existing_array_class().is_some());
    let (status, reason, rule) = if !inherited.is_empty() {
        let rule = "using a static initializes only the class that declares it";
        ("inherited-static", "its static is declared in a supertype", rule)
    } else if has_array {
        ("only-array", "only an array of it was made", "making an array loads its element type, and no more")
    } else if class.is_some_and(Class::is_interface) {
        let rule = "a class that implements an interface initializes it only if it declares a default method";
        ("only-loaded", "it was only loaded", rule)
    } else {
        ("only-loaded", "it was only loaded", "class literals, casts, loadClass and the verifier initialize nothing")
    };
    let notes = inherited.into_iter().chain([rule.to_owned()]).map(|text| Note::new(text, &None));
    (status, format!("was not initialized: {reason}"), notes.collect())
}

/// The statics that code has named as members of `class`, and that resolved to a supertype's (JVMS 5.4.3.2).
fn inherited_uses(class: Class, live: &[Class]) -> Vec<String> {
    let mut uses = Vec::new();
    for user in live {
        // A redefinition starts with an empty pool, so the use may be known only to an earlier revision.
        let revisions = user.revision().into_iter().flat_map(Revision::history);
        let members: HashSet<_> = revisions.flat_map(|revision| inherited_statics(class, revision)).collect();
        for (name, _, declaring) in members {
            let (user, named, declaring) = (user.java_name(), class.java_name(), declaring.java_name());
            uses.push(format!("{user} uses {named}.{name}, which is declared in {declaring}"));
        }
    }
    uses.sort();
    uses
}

/// Those that one revision has resolved: the name, the descriptor and the declaring class of each.
fn inherited_statics(class: Class, revision: Revision) -> Vec<(String, String, Class)> {
    let (pool, mut statics) = (revision.pool(), Vec::new());
    for (index, _) in pool.iter() {
        let Some(member) = pool.member(index).filter(|member| member.class == class.name()) else { continue };
        let declaring = match revision.resolved(index) {
            Some(Resolved::Field(field)) if field.is_static() => field.class(),
            Some(Resolved::Method(method)) if method.is_static() => method.class(),
            _ => continue,
        };
        if declaring != class && class.is_subtype_of(declaring) {
            statics.push((member.name.to_owned(), member.descriptor.to_owned(), declaring));
        }
    }
    statics
}

fn never_loaded(journal: &Journal, class_path: &ClassPath, typed: &str) -> Why {
    // The answer stands without the class path, so one that cannot be read only makes it shorter.
    let found = spellings(typed).find_map(|name| Some((class_path.find(&name).ok()??.bytes, dotted(&name))));
    let class = found.as_ref().map_or(typed, |(_, name)| name).to_owned();
    let mut notes = Vec::new();
    if let Some((bytes, _)) = found {
        notes.extend(ClassFile::parse(Cow::Owned(bytes)).ok().as_ref().and_then(constants));
    } else {
        notes.push(Note::new("the class path has no class of that name".to_owned(), &None));
        let on_path = class_path.class_names().unwrap_or_default();
        let loaded = journal.classes().map(|(_, record)| record.name.clone());
        let similar =
            suggest::classes(typed.strip_suffix(".class").unwrap_or(typed), on_path.into_iter().chain(loaded));
        notes.extend(suggest::question(&similar).map(|question| Note::new(question, &None)));
    }
    let summary = format!("{class} was not initialized: it was never loaded");
    Why { class, loader: None, status: "never-loaded", summary, notes, stack: Vec::new() }
}

fn constants(file: &ClassFile) -> Option<Note> {
    let fields = file.fields().iter().filter(|field| file.constant_value(field).is_some());
    let names: Vec<_> = fields.map(|field| file.member_name(field).to_owned()).collect();
    let text = format!(
        "reading its compile-time constants ({}) leaves no trace: javac copies their values",
        listed(&names, NAMES_SHOWN)
    );
    (!names.is_empty()).then(|| Note::new(text, &None))
}
