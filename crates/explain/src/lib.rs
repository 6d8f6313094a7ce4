//! Reports on class initialization, loading and linking for minijvm.
