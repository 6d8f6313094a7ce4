/// Why bytes are not a class. The message is the one that the Java error carries.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The file breaks a rule of JVMS 4.1 to 4.8, or a limit.
    #[error("{0}")]
    Malformed(String),
    /// The file's version is not supported.
    #[error("{0}")]
    UnsupportedVersion(String),
    /// The file describes a module.
    #[error("{0} is not a class because access_flag ACC_MODULE is set")]
    Module(String),
}

impl FormatError {
    /// The class of the error that a JVM throws for this (JVMS 5.3.5), in internal form.
    pub fn exception_class(&self) -> &'static str {
        match self {
            Self::Malformed(_) => "java/lang/ClassFormatError",
            Self::UnsupportedVersion(_) => "java/lang/UnsupportedClassVersionError",
            Self::Module(_) => "java/lang/NoClassDefFoundError",
        }
    }
}

/// Returns a [`FormatError::Malformed`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::FormatError::Malformed(format!($($message)+)));
        }
    };
}
pub(crate) use require;
