//! The examples and tests of this package boot a VM.

fn main() {
    minijvm_link_flags::emit();
}
