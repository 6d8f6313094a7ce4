//! Boots an unmodified JDK on minijvm, and embeds the VM in Rust programs.
