//! Translates and executes bytecode for minijvm.
