//! Has a spare processor get ready the JDK's classes and methods that a program is about to need.
//!
//! What the boot runs is much the same each time, and so is the first use of a jar, a regular expression or a stream.
//! For each JDK, `make forecasts` writes a file here with a *forecast* of each. Empty lines part them. The
//! file starts with a list of *cues*, then comes the boot's forecast, and then one for each cue, which is followed once
//! the class of that name is loaded. A line of a forecast names a class to draft, and methods to translate:
//!
//! ```text
//! java/util/regex/Matcher find:3 reset:27
//! ```
//!
//! The number is the length of the method's descriptor, which tells most overloads apart. A forecast that is wrong
//! wastes some memory and the spare processor's time, and changes nothing else.

mod hints;

use std::sync::LazyLock;

use hashbrown::HashMap;
use minijvm_classfile::Member;
use minijvm_loader::Class;
use minijvm_sys::spare_core;

use crate::jdk;

const BOOT: usize = 1;

/// The number of the paragraph that each cue calls for.
static CUES: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| paragraph(0).lines().zip(BOOT + 1..).collect());

fn paragraph(number: usize) -> &'static str {
    let text = jdk().capabilities.forecasts;
    let mut ends = memchr::memmem::find_iter(text.as_bytes(), "\n\n");
    let start = number.checked_sub(1).and_then(|previous| ends.nth(previous)).unwrap_or(0);
    &text[start..ends.next().unwrap_or(text.len())]
}

pub(crate) fn start() {
    spare_core::offer(follow, BOOT);
}

pub(crate) fn note_definition(class: Class) {
    if class.loader().is_boot() && !class.is_hidden() && class.is_from_jdk() {
        log::trace!("defined {class:?}");
        if let Some(&number) = CUES.get(class.name()) {
            spare_core::offer(follow, number);
        }
    }
}

fn follow(number: usize) {
    for line in paragraph(number).lines() {
        follow_line(line);
    }
}

/// Gives up on the line at anything that this JDK lacks.
fn follow_line(line: &str) -> Option<()> {
    let runtime = jdk().runtime();
    let mut words = line.split_ascii_whitespace();
    let class = runtime.registry().draft(words.next()?)?;
    minijvm_linker::build_vtables(class);
    let file = class.first_file()?;
    for word in words {
        let (name, length) = word.rsplit_once(':')?;
        let (pool, length) = (file.pool(), length.parse().ok());
        let is_meant = |member: &Member| {
            pool.utf8_bytes(member.name_index) == Some(name.as_bytes())
                && pool.utf8_bytes(member.descriptor_index).map(<[u8]>::len) == length
        };
        for (_, method) in file.methods().iter().zip(class.methods()).filter(|(member, _)| is_meant(member)) {
            // SAFETY: the bootstrap loader's classes stay.
            if unsafe { runtime.translate_ahead(method) } {
                hints::hint_at_members(runtime.registry(), method.declaration());
            }
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use minijvm_classpath::Image;

    use crate::capabilities::Capabilities;

    /// An update of a JDK may drop a few classes.
    #[test]
    fn each_cue_has_a_forecast_of_classes_that_its_jdk_has() {
        for jdk in minijvm_testkit::jdks() {
            let image = Image::open(jdk.home.join("lib/modules")).unwrap();
            let text = Capabilities::of(jdk.version).unwrap().forecasts;
            let paragraphs: Vec<_> = text.split("\n\n").collect();
            assert_eq!(paragraphs.len(), 2 + paragraphs[0].lines().count());
            let names: Vec<_> = text.lines().filter_map(|line| line.split_whitespace().next()).collect();
            let absent = names.iter().filter(|name| image.class(name).unwrap().is_none()).count();
            assert!(absent * 20 < names.len(), "JDK {}: run `make forecasts`", jdk.version);
        }
    }
}
