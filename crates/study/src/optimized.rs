//! `--show-optimized`: what the optimizer has made of some methods by the end of a run.

use std::collections::BTreeSet;
use std::sync::Arc;

use minijvm_explain::terminal::{FAINT, PLAIN, STRONG, Table, counted, listed, styled};
use minijvm_interpreter::Thread;
use minijvm_interpreter::optimizing::{Code, Source, versions};
use minijvm_loader::Method;

use crate::bytecode::{call_name, short_class};
use crate::registers;
use crate::selection::{Selection, full_name};

const MOST_HOSTS_NAMED: usize = 5;

/// Styled for a terminal.
pub fn report(thread: &Thread, selection: &Selection) -> String {
    thread.stop_the_world(|_| {
        let mut classes = thread.registry().classes();
        classes.sort_by_key(|class| class.id());
        let methods: Vec<_> = classes.into_iter().flat_map(|class| class.methods_ever()).collect();
        let mut codes: Vec<_> = methods.iter().flat_map(|&method| versions(thread, method).into_iter().rev()).collect();
        codes.retain(|code| code.derivation.is_some() && !code.is_abandoned());
        let chosen = codes.iter().filter(|code| selection.has_method(code.method()));
        let mut sections: Vec<_> = chosen.map(|code| section(thread, code)).collect();
        if !sections.is_empty() {
            sections.insert(0, registers::legend(true));
        }
        sections.extend(selection.parts().filter_map(|(name, part)| absence(name, &part, &methods, &codes)));
        sections.iter().map(|section| format!("\n{section}")).collect()
    })
}

fn section(thread: &Thread, code: &Code) -> String {
    let method = code.method();
    let entry = if code.derivation.as_ref().is_some_and(|it| it.takes_calls()) { "its start" } else { "a loop" };
    let fate = if code.is_withdrawn() { ", and since withdrawn" } else { "" };
    let title = format!("{}, optimized from {entry}{fate}", method.signature().in_java(Some(method.class())));

    let mut inlined = Table::default();
    inlined.row([(FAINT, format!("{} inlined", counted(code.sources.len() - 1, "call")))]);
    add_callees(&mut inlined, code, 0, 1);
    let mut instructions = Table::default();
    instructions.row(["from", "register form"].map(|heading| (FAINT, heading)));
    let mut previous = String::new();
    for index in code.instructions() {
        let (source, bci) = code.position(index);
        let place = place(source, bci);
        let from = if place == previous { String::new() } else { place.clone() };
        instructions.row([(FAINT, from), (PLAIN, registers::line(thread, code, index))]);
        previous = place;
    }
    format!("{}\n{}{}", styled(STRONG, &title), inlined.render("  "), instructions.render("  "))
}

/// The calls that are inlined in the source numbered `caller`, each above its own.
fn add_callees(table: &mut Table, code: &Code, caller: usize, depth: usize) {
    for (number, source) in code.sources.iter().enumerate() {
        if let Some((_, bci)) = source.caller.filter(|&(it, _)| usize::from(it) == caller) {
            let method = source.declaration.method;
            let name = call_name(method.class().name(), method.name(), method.descriptor());
            let at = format!("at {}", place(&code.sources[caller], bci));
            table.row([(PLAIN, format!("{}{name}", "  ".repeat(depth))), (FAINT, at)]);
            add_callees(table, code, number, depth + 1);
        }
    }
}

/// `Main.area:12`.
fn place(source: &Source, bci: u16) -> String {
    let method = source.declaration.method;
    let line = source.declaration.code().and_then(|code| code.line_at(bci.into()));
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}.{}{line}", short_class(method.class().name()), method.name())
}

/// Why there is nothing to show for one name, if there is nothing.
fn absence(name: &str, part: &Selection, methods: &[Method], codes: &[Arc<Code>]) -> Option<String> {
    if codes.iter().any(|code| part.has_method(code.method())) {
        return None;
    }
    let inlines_it = |code: &&Arc<Code>| code.sources.iter().any(|source| part.has_method(source.declaration.method));
    let hosts: BTreeSet<_> = codes.iter().filter(inlines_it).map(|code| full_name(code.method())).collect();
    let reason = if !hosts.is_empty() {
        let hosts = listed(&Vec::from_iter(hosts), MOST_HOSTS_NAMED);
        format!("has no optimized code of its own, but is inlined in {hosts}")
    } else if methods.iter().any(|&method| part.has_method(method)) {
        "has no optimized code; if it did not run often enough, try `--optimize all`".to_owned()
    } else {
        "matches no method of a loaded class; name one in full, as in com.example.Main.run".to_owned()
    };
    Some(format!("{} {}\n", styled(STRONG, name), styled(PLAIN, &reason)))
}
