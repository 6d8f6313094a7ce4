//! Field and method descriptors (JVMS 4.3). Given a malformed one, these functions give nonsense but do not panic.

/// What a field, array element, parameter or result holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Reference,
    Void,
}

impl Kind {
    /// The kind of a field descriptor, or of `V`.
    #[inline]
    pub fn of(descriptor: &str) -> Self {
        Self::starting(descriptor.as_bytes())
    }

    #[inline]
    fn starting(descriptor: &[u8]) -> Self {
        match descriptor.first() {
            Some(b'Z') => Self::Boolean,
            Some(b'B') => Self::Byte,
            Some(b'C') => Self::Char,
            Some(b'S') => Self::Short,
            Some(b'I') => Self::Int,
            Some(b'J') => Self::Long,
            Some(b'F') => Self::Float,
            Some(b'D') => Self::Double,
            Some(b'V') => Self::Void,
            _ => Self::Reference,
        }
    }

    /// How many local variables or operand stack entries a value takes.
    #[inline]
    pub fn slots(self) -> usize {
        match self {
            Self::Void => 0,
            Self::Long | Self::Double => 2,
            _ => 1,
        }
    }

    /// The computational type (JVMS 2.11.1): small integers become `Int`.
    #[inline]
    pub fn widened(self) -> Self {
        if matches!(self, Self::Boolean | Self::Byte | Self::Char | Self::Short) { Self::Int } else { self }
    }

    /// Its descriptor. A reference's is that of `Object`.
    pub fn descriptor(self) -> &'static str {
        ["Z", "B", "C", "S", "I", "J", "F", "D", "Ljava/lang/Object;", "V"][self as usize]
    }

    /// Its Java keyword, or `object`.
    pub fn name(self) -> &'static str {
        ["boolean", "byte", "char", "short", "int", "long", "float", "double", "object", "void"][self as usize]
    }
}

/// The field descriptors of a method's parameters, and then what follows them.
struct Parameters<'a>(&'a str);

impl<'a> Parameters<'a> {
    fn of(descriptor: &'a str) -> Self {
        Self(descriptor.strip_prefix('(').unwrap_or_default())
    }
}

impl<'a> Iterator for Parameters<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let bytes = self.0.as_bytes();
        let element = bytes.iter().position(|&byte| byte != b'[')?;
        let last = match bytes[element] {
            b')' => return None,
            b'L' => semicolon_in(bytes)?,
            _ => element,
        };
        let (parameter, rest) = self.0.split_at_checked(last + 1)?;
        self.0 = rest;
        Some(parameter)
    }
}

/// The position of the first. Class names are long enough that looking at 16 bytes at once pays.
#[inline]
pub(crate) fn semicolon_in(bytes: &[u8]) -> Option<usize> {
    memchr::memchr(b';', bytes)
}

/// The field descriptor of each parameter in a method descriptor.
#[inline]
pub fn parameters(descriptor: &str) -> impl Iterator<Item = &str> {
    Parameters::of(descriptor)
}

/// The field descriptor of a method's result, or `V`.
pub fn return_type(descriptor: &str) -> &str {
    // A class name may contain a parenthesis, so searching for one is not enough.
    let mut parameters = Parameters::of(descriptor);
    parameters.by_ref().for_each(drop);
    parameters.0.strip_prefix(')').unwrap_or_default()
}

/// The number of parameters and the kind of the result, from the bytes of a descriptor. A field has no parameters.
#[inline]
pub(crate) fn summary(descriptor: &[u8]) -> Option<(usize, Kind)> {
    let Some(parameters) = descriptor.strip_prefix(b"(") else { return Some((0, Kind::starting(descriptor))) };
    let (mut rest, mut count) = (parameters.iter(), 0);
    loop {
        match rest.next()? {
            b')' => return Some((count, Kind::starting(rest.as_slice()))),
            b'[' => continue,
            b'L' => _ = rest.nth(semicolon_in(rest.as_slice())?),
            _ => {}
        }
        count += 1;
    }
}

/// The name of the class that a reference's descriptor stands for: `a/B` for `La/B;`, and an array's unchanged.
#[inline]
pub fn class_name(descriptor: &str) -> &str {
    descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')).unwrap_or(descriptor)
}

/// A field descriptor as Java source spells it: `java.lang.String[]` for `[Ljava/lang/String;`.
pub fn java_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match Kind::of(element) {
        Kind::Reference => class_name(element).replace('/', "."),
        primitive => primitive.name().to_owned(),
    };
    name + &"[]".repeat(descriptor.len() - element.len())
}
