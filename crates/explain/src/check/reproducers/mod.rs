//! Java programs that show a hazard on any JVM. Each is a generated head, and then the parts here that it needs.

mod symptoms;

use std::collections::HashSet;

use minijvm_classfile::{Kind, descriptor};

use super::entries::{Entry, Way};
use super::judge::Proofs;
use super::library::Library;
use super::routes::Route;
use crate::naming::simple_name;
use crate::report::{Facts, Hazard};

const IMPORTS: &str = "import java.lang.reflect.*;\nimport java.util.*;\nimport java.util.concurrent.Callable;\n";
const ENTRIES: &str = include_str!("entries.java.part");
const WRONG_VALUE: &str = include_str!("wrong-value.java.part");
const FAILURE: &str = include_str!("failure.java.part");
const HANG: &str = include_str!("hang.java.part");
const RACE: &str = include_str!("race.java.part");
const STUCK: &str = include_str!("stuck.java.part");

/// How much of a class's name goes into a file's.
const LONGEST_NAME: usize = 60;

pub struct Reproducer {
    /// The index of its hazard.
    pub hazard: usize,
    pub file_name: String,
    pub source: String,
}

pub(super) fn of(hazards: &[Hazard], proofs: &Proofs, library: &Library) -> Vec<Reproducer> {
    let (mut reproducers, mut names) = (Vec::new(), HashSet::new());
    for (index, hazard) in hazards.iter().enumerate() {
        let Some(body) = proofs.get(&hazard.summary).and_then(|routes| body(hazard, routes, library)) else { continue };
        let plain = class_name(hazard);
        let (mut name, mut number) = (plain.clone(), 1);
        // Some file systems ignore case.
        while !names.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{plain}{number}");
        }
        let source = format!(
            "// {}\n//\n// Run it with: java -cp LIBRARY {name}.java (for Java 8, compile it first)\n\
             // It exits with 3 if the problem shows, and with 0 if it does not.\n\n\
             {IMPORTS}\npublic class {name} {{\n    static final String PROBLEM = {};\n{body}}}\n",
            comment(&hazard.summary),
            literal(&hazard.summary),
        );
        reproducers.push(Reproducer { hazard: index, file_name: format!("{name}.java"), source });
    }
    reproducers
}

fn body(hazard: &Hazard, routes: &[Route], library: &Library) -> Option<String> {
    let classes: Vec<_> = routes.iter().map(|route| literal(&route.entry.class)).collect();
    let mut body = format!("    static final String[] CLASSES = {{{}}};\n", classes.join(", "));
    for (name, route) in ["first", "second"].into_iter().zip(routes) {
        body += &action(name, &route.to_string(), &use_of(route)?);
    }
    let parts = match &hazard.facts {
        Facts::EarlyRead { .. } | Facts::LostWrite { .. } => {
            body += &symptoms::observation(hazard, library)?;
            vec![WRONG_VALUE]
        }
        Facts::FailedInit { caught_at: None, .. } => vec![FAILURE],
        Facts::Deadlock { .. } => vec![HANG, STUCK],
        // A class of the JDK cannot be loaded afresh for another try.
        Facts::DeadlockRisk if !library.is_in_the_jdk(&hazard.class) => {
            let cycle: Vec<_> = hazard.cycle.iter().map(|edge| literal(&edge.from)).collect();
            body += &format!("\n    static final List<String> CYCLE = Arrays.asList({});\n", cycle.join(", "));
            vec![RACE, STUCK]
        }
        Facts::FailedInit { .. } | Facts::DeadlockRisk => return None,
    };
    Some(parts.into_iter().chain([ENTRIES]).fold(body, |body, part| body + "\n" + part))
}

/// A method that looks up what `expression` needs, and returns it ready to run.
fn action(name: &str, meaning: &str, expression: &str) -> String {
    format!(
        "\n    // {}\n    static Callable<Object> {name}(ClassLoader loader) throws Exception {{\n        \
         return {expression};\n    }}\n",
        comment(meaning)
    )
}

/// Java code that makes the touch, if public members are enough.
fn use_of(Route { entry, then, touch, is_straight, .. }: &Route) -> Option<String> {
    let is_plain = entry.is_public && entry.way != Way::Call;
    if touch.is_none() && !is_plain {
        // What the method or the subclass would go on to do is beside the point.
        let check = if entry.is_public { member(entry, "null") } else { "null".to_owned() };
        return Some(format!("initialize(loader, {}, {check})", literal(&entry.class)));
    }
    // With made-up arguments a call could stop short of the touch, and the program would call the bug fixed.
    let calls = [entry].into_iter().chain(then).filter(|it| it.way != Way::Read);
    let mut parameters = calls.flat_map(|it| descriptor::parameters(&it.descriptor));
    if touch.is_some() && parameters.any(|it| !is_straight || Kind::of(it) == Kind::Reference) {
        return None;
    }
    let start = entry.is_public.then(|| member(entry, "null"))?;
    match then {
        Some(then) => then.is_public.then(|| member(then, &start)),
        None => Some(start),
    }
}

/// Java code that uses `entry` on what `owner` gives.
fn member(Entry { class, name, descriptor, .. }: &Entry, owner: &str) -> String {
    let [class, name, signature] = [class, name, descriptor].map(|text| literal(text));
    match descriptor.starts_with('(') {
        true => format!("call(loader, {class}, {name}, {signature}, {owner})"),
        false => format!("read(loader, {class}, {name}, {owner})"),
    }
}

/// `DeadlockRiskShape`
fn class_name(hazard: &Hazard) -> String {
    let letters = simple_name(&hazard.class).chars().filter(char::is_ascii_alphanumeric);
    let words = hazard.kind().split('-').map(|word| word[..1].to_uppercase() + &word[1..]);
    words.chain([letters.take(LONGEST_NAME).collect()]).collect()
}

/// A string literal in ASCII. `javac` reads `\u` escapes before anything else, so they cannot stand for a line's end.
fn literal(text: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\')) => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        Ok(byte) => format!("\\{byte:03o}"),
        Err(_) => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", text.encode_utf16().map(escape).collect::<String>())
}

fn comment(text: &str) -> String {
    text.replace(|it: char| it == '\\' || !matches!(it, ' '..='~'), "?")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_leave_its_literal_or_its_comment() {
        assert_eq!(literal("a\"\\u000a\né単"), r#""a\"\\u000a\012\351\u5358""#);
        assert_eq!(comment("a\\u000a\nb"), "a?u000a?b");
    }
}
