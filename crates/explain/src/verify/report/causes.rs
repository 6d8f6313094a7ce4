//! Which problems have one cause, going by the words of their errors.

use super::{Problem, Stage};
use crate::groups::grouped;
use crate::naming::dotted;

/// The problems of each cause. The first of a group is the nearest to it: a class that does not load comes before
/// the classes that use it.
pub(super) fn by_cause(mut problems: Vec<&Problem>) -> Vec<Vec<&Problem>> {
    problems.sort_by_key(|it| it.stage);
    let with_one_error = grouped(problems, |it| (owner(it), &it.error, without_hashes(&it.message), &it.hidden_copy));
    let with_one_cause = grouped(with_one_error.into_values(), |group| cause(group[0]));
    let mut groups: Vec<_> = with_one_cause.into_values().map(|groups| groups.concat()).collect();
    groups.sort();
    groups
}

/// Damage belongs to one class, even if another's is described in the same words.
fn owner(problem: &Problem) -> Option<&str> {
    let is_damage = problem.stage == Stage::Format && problem.error == "java.lang.ClassFormatError";
    is_damage.then_some(&problem.class)
}

/// The error, without the class that met it.
fn cause(problem: &Problem) -> impl Ord {
    let words = match problem.sealed_package() {
        Some(package) => package.to_owned(),
        None => {
            let message =
                problem.message.split_once(" because module ").map_or(&*problem.message, |(_, reason)| reason);
            let mut words: Vec<_> = without_loaders(message).split(' ').collect();
            // A later mention is of what the class lacks.
            if let Some(own_name) = words.iter_mut().find(|word| dotted(word) == problem.class) {
                *own_name = "";
            }
            without_hashes(&words.join(" "))
        }
    };
    (owner(problem), &problem.error, words, &problem.hidden_copy)
}

impl Problem {
    /// The package whose seal it is about.
    pub(super) fn sealed_package(&self) -> Option<&str> {
        let (_, rest) = self.message.strip_prefix("sealing violation")?.split_once("package ")?;
        rest.split([' ', ':']).next()
    }
}

/// A message without its last part, if that is like `(A and B are in unnamed module of loader 'app')`.
pub(super) fn without_loaders(message: &str) -> &str {
    let Some((before, _)) = message.split_once(" of loader ") else { return message };
    before.rsplit_once(" (").map_or(message, |(start, _)| start)
}

/// A message without the hash codes of loaders and modules, as in `@0x1b6d3586`, which differ between runs.
pub(super) fn without_hashes(message: &str) -> String {
    let mut parts = message.split('@');
    let first = parts.next().into_iter();
    let others = parts.map(|part| part.trim_start_matches(|it: char| it.is_ascii_hexdigit() || it == 'x'));
    first.chain(others).collect::<Vec<_>>().join("@")
}
