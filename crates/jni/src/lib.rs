//! The Java Native Interface for minijvm.
