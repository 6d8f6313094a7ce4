//! The names that someone may have meant by one that doesn't exist.

use strsim::osa_distance;

use crate::naming::dotted;

/// How many names a question offers.
pub const MOST_OFFERED: usize = 3;

/// The name that is nearest to `typed`, if a slip of the fingers can explain the difference.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let near = names.into_iter().filter_map(|name| Some((slips(typed, name)?, name)));
    near.min_by_key(|&(slips, _)| slips).map(|(_, name)| name)
}

/// The classes that `typed` may stand for, with dots and the best first. It may lack its package, or have a wrong one.
pub fn classes(typed: &str, names: impl IntoIterator<Item = String>) -> Vec<String> {
    let simple = |name: &str| name.rsplit(['.', '/', '$']).next().unwrap_or_default().to_owned();
    let whole = |name: &str| name.replace(['/', '$'], ".");
    let (typed_simple, typed_whole) = (simple(typed), whole(typed));
    let rank = |name: &str| {
        let in_simple_name = slips(&typed_simple, &simple(name))?;
        let in_whole_name = slips(&typed_whole, &whole(name));
        // A wrong package and a wrong simple name together are more than a slip.
        let is_likely = in_simple_name == 0 || in_whole_name.is_some() || typed_simple == typed;
        is_likely.then_some((in_simple_name, in_whole_name.unwrap_or(usize::MAX), name.contains('$')))
    };
    let mut ranked: Vec<_> =
        names.into_iter().filter_map(|name| Some((rank(&name)?, name.len(), dotted(&name)))).collect();
    ranked.sort();
    ranked.dedup();
    let best = ranked.first().map(|(rank, ..)| *rank);
    ranked.into_iter().filter(|(rank, ..)| Some(*rank) == best).map(|(.., name)| name).collect()
}

/// "did you mean A or B?", unless there are no names.
pub fn question(names: &[String]) -> Option<String> {
    let (last, others) = names[..names.len().min(MOST_OFFERED)].split_last()?;
    let or = if others.is_empty() { "" } else { " or " };
    Some(format!("did you mean {}{or}{last}?", others.join(", ")))
}

/// How many letters are wrong, missing, extra or swapped, whatever their case. `None` if too many for a name so short.
fn slips(typed: &str, name: &str) -> Option<usize> {
    let allowed = match typed.len().max(name.len()) {
        0..=2 => 0,
        3..=7 => 1,
        _ => 2,
    };
    if typed.len().abs_diff(name.len()) > allowed {
        return None;
    }
    Some(osa_distance(&typed.to_lowercase(), &name.to_lowercase())).filter(|&slips| slips <= allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_name_may_have_more_slips() {
        let nearest = |typed| nearest(typed, ["-p", "check", "explain", "MaxRAMPercentage"]);
        assert_eq!(["explian", "maxrampercent_ge_"].map(nearest), [Some("explain"), Some("MaxRAMPercentage")]);
        assert_eq!(["-W", "chalk", "MaxRAMFraction"].map(nearest), [None; 3]);
    }

    #[test]
    fn only_the_best_classes_are_offered() {
        let classes = |typed| classes(typed, ["com/shop/Main", "a/Main", "a/Mail", "a/Map$Entry"].map(String::from));
        assert_eq!(classes("main"), ["a.Main", "com.shop.Main"]);
        assert_eq!(classes("com.shpo.Main"), ["com.shop.Main"]);
        assert_eq!(classes("Entyr"), ["a.Map$Entry"]);
        assert!(classes("Other").is_empty() && classes("org.other.Mian").is_empty());
    }
}
