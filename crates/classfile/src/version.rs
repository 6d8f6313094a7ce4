use std::fmt;

use crate::FormatError;

/// A class file version (JVMS 4.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u16,
    pub minor: u16,
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// What a Java runtime accepts. The default is every version that this crate reads, without preview features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// The newest major version: the Java release plus 44.
    pub newest: u16,
    /// Whether classes may use the preview features of that release.
    pub preview: bool,
    /// Whether names in files older than version 49 must be Java identifiers. HotSpot asks this of every class
    /// that does not come from a built-in loader.
    pub old_identifiers: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { newest: 69, preview: false, old_identifiers: false }
    }
}

const OLDEST: u16 = 45;
const FIRST_WITH_PREVIEW: u16 = 56;
const PREVIEW_MINOR: u16 = 0xffff;

impl Rules {
    /// Refuses a version outside this range. `name` is the class's, for the message.
    pub fn check(self, version: Version, name: &str) -> Result<(), FormatError> {
        let Self { newest, preview, .. } = self;
        let message = if version.major < OLDEST {
            format!("{name} (class file version {version}) was compiled with an invalid major version")
        } else if version.major > newest {
            format!(
                "{name} has been compiled by a more recent version of the Java Runtime (class file version {version}), \
                 this version of the Java Runtime only recognizes class file versions up to {newest}.0"
            )
        } else if version.major < FIRST_WITH_PREVIEW || version.minor == 0 {
            return Ok(());
        } else if version.minor != PREVIEW_MINOR {
            format!("{name} (class file version {version}) was compiled with an invalid non-zero minor version")
        } else if version.major != newest {
            format!(
                "{name} (class file version {version}) was compiled with preview features that are unsupported. \
                 This version of the Java Runtime only recognizes preview features for class file version \
                 {newest}.{PREVIEW_MINOR}"
            )
        } else if !preview {
            format!(
                "Preview features are not enabled for {name} (class file version {version}). \
                 Try running with '--enable-preview'"
            )
        } else {
            return Ok(());
        };
        Err(FormatError::UnsupportedVersion(message))
    }
}
