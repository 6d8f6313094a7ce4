//! What only JDK 8 and 11 need. Their natives are in `natives::old`, and their C libraries' imports in `exports::old`.

pub(crate) mod boot_path;
pub(crate) mod jars;
pub(crate) mod pending_references;
pub(crate) mod wording;
