//! `jshell` is the one tool that needs code of its own. It is Java source, so that building minijvm needs no JDK.

/// The source file, within a home.
pub const SOURCE: &str = "lib/minijvm/MinijvmShell.java";

/// Its files in a home, with their content.
pub const FILES: [(&str, &str); 2] = [
    (SOURCE, include_str!("MinijvmShell.java")),
    ("lib/minijvm/META-INF/services/jdk.jshell.spi.ExecutionControlProvider", "MinijvmShell\n"),
];
