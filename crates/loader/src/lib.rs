//! Class sources, the run-time class model and class loaders for minijvm.
