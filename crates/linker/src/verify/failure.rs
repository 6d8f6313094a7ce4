use std::fmt;

use super::Unloadable;

/// Why a class was not verified.
#[derive(Debug)]
pub enum VerifyFailure {
    /// [`Hierarchy::load`](super::Hierarchy::load) failed.
    Unloadable,
    Rejected(Box<Rejection>),
}

/// A method that breaks a rule. It displays as the message of the Java error.
#[derive(Debug)]
pub struct Rejection {
    /// `java/lang/VerifyError`, or `java/lang/ClassFormatError` for a table that makes no sense.
    pub exception_class: &'static str,
    /// The method's index in its class file.
    pub method: usize,
    /// The offset and mnemonic of the instruction at fault.
    pub instruction: Option<(usize, &'static str)>,
    /// The rule, in a few words.
    pub message: String,
    /// What was expected and what was found.
    pub reason: Option<String>,
    /// The class, name and descriptor of the method.
    pub(super) location: String,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\nException Details:\n  Location:\n    {}", self.message, self.location)?;
        if let Some((bci, mnemonic)) = self.instruction {
            write!(f, " @{bci}: {mnemonic}")?;
        }
        self.reason.iter().try_for_each(|reason| write!(f, "\n  Reason:\n    {reason}"))
    }
}

/// A failure before its place is known.
pub(super) enum Fault {
    Unloadable,
    Invalid { message: String, reason: Option<String> },
    Malformed(String),
}

pub(super) type Result<T> = std::result::Result<T, Box<Fault>>;

impl From<Unloadable> for Box<Fault> {
    fn from(_: Unloadable) -> Self {
        Box::new(Fault::Unloadable)
    }
}

#[cold]
pub(super) fn invalid(message: impl fmt::Display) -> Box<Fault> {
    Box::new(Fault::Invalid { message: message.to_string(), reason: None })
}

#[cold]
pub(super) fn invalid_because(message: impl fmt::Display, reason: String) -> Box<Fault> {
    Box::new(Fault::Invalid { message: message.to_string(), reason: Some(reason) })
}

#[cold]
pub(super) fn malformed(message: impl fmt::Display) -> Box<Fault> {
    Box::new(Fault::Malformed(message.to_string()))
}

/// Fails with a `VerifyError` unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::verify::failure::invalid(format_args!($($message)+)));
        }
    };
}
pub(super) use require;
