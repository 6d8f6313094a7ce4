//! Verification, preparation and resolution for minijvm.
