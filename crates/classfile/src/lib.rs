//! Parses and format-checks Java class files.
