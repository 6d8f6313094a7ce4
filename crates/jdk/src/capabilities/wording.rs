//! Words the VM's exceptions as the HotSpot of an old JDK does, since programs and their tests compare messages.

use std::borrow::Cow;

use super::Capabilities;

impl Capabilities {
    /// The exception and the message that this JDK's HotSpot gives, where today's gives `message` in one of `class`.
    pub(crate) fn wording<'m>(&self, class: &'m str, message: &'m str) -> (Cow<'m, str>, Cow<'m, str>) {
        for &((current_class, current), (old_class, old)) in self.rewordings.iter().copied().flatten() {
            if class.strip_prefix("java/lang/") == Some(current_class)
                && let Some(parts) = parts_of(current, message)
            {
                return (format!("java/lang/{old_class}").into(), fill(old, &parts).into());
            }
        }
        (class.into(), message.into())
    }
}

/// What stands in `message` for each `{}` in `pattern`, if it matches. Each part is as short as it can be.
fn parts_of<'m>(pattern: &str, message: &'m str) -> Option<Vec<&'m str>> {
    let mut texts: Vec<_> = pattern.split("{}").collect();
    let mut rest = message.strip_prefix(texts.remove(0))?;
    let Some(last) = texts.pop() else { return rest.is_empty().then(Vec::new) };
    let mut parts = Vec::new();
    for text in texts {
        let part;
        (part, rest) = rest.split_once(text)?;
        parts.push(part);
    }
    parts.push(rest.strip_suffix(last)?);
    Some(parts)
}

/// Replaces `{0}` by the first part. `{0/}` is that with slashes for dots, `{0.}` is what follows its last dot, and
/// `{0;}` is the descriptors of the types that it lists.
fn fill(pattern: &str, parts: &[&str]) -> String {
    let mut pieces = pattern.split(['{', '}']);
    let mut text = String::from(pieces.next().unwrap_or_default());
    while let (Some(slot), Some(following)) = (pieces.next(), pieces.next()) {
        let part = parts[usize::from(slot.as_bytes()[0] - b'0')];
        match &slot[1..] {
            "/" => text += &part.replace('.', "/"),
            "." => text += part.rsplit('.').next().unwrap_or(part),
            ";" => text.extend(part.split(", ").filter(|name| !name.is_empty()).map(descriptor_of)),
            _ => text += part,
        }
        text += following;
    }
    text
}

/// From a type as source code has it, such as `int[]`.
fn descriptor_of(name: &str) -> String {
    if let Some(component) = name.strip_suffix("[]") {
        return format!("[{}", descriptor_of(component));
    }
    let mut primitives = ["Z", "B", "C", "S", "I", "J", "F", "D", "V"].into_iter();
    let letter = primitives.find(|letter| minijvm_classfile::Kind::of(letter).name() == name);
    letter.map_or_else(|| format!("L{};", name.replace('.', "/")), String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_matches_only_as_a_whole() {
        assert_eq!(parts_of("Index {} of {}", "Index 5 of 3 of 2"), Some(vec!["5", "3 of 2"]));
        assert_eq!(parts_of("'{}'", "'a' and more"), None);
        assert_eq!(parts_of("plain", "plain"), Some(vec![]));
        assert_eq!(parts_of("plain", "plainer"), None);
    }

    #[test]
    fn a_method_can_be_given_with_its_descriptor() {
        let parts = parts_of("'{} {}({})'", "'void a.B.f(int[][], java.lang.String)'").unwrap();
        assert_eq!(fill("{1}({2;}){0;} in {1/}", &parts), "a.B.f([[ILjava/lang/String;)V in a/B/f");
    }
}
