fn main() {
    minijvm_link_flags::emit();
}
