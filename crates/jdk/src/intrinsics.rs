pub(crate) fn find(_: minijvm_loader::Method) -> Option<minijvm_interpreter::Intrinsic> {
    None
}
