//! Where JDK 8 keeps its classes. The natives of JDK 8 and 11 are in `natives::old`, and what their C libraries import
//! is in `exports::old`.

pub(crate) mod boot_path;
pub(crate) mod jars;
