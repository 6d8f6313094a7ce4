//! The kinds of method handle (JVMS 5.4.3.5).

pub(super) const GET_FIELD: u8 = 1;
pub(super) const GET_STATIC: u8 = 2;
pub(super) const PUT_FIELD: u8 = 3;
pub(super) const PUT_STATIC: u8 = 4;
pub(super) const INVOKE_VIRTUAL: u8 = 5;
pub(super) const INVOKE_STATIC: u8 = 6;
pub(super) const INVOKE_SPECIAL: u8 = 7;
pub(super) const NEW_INVOKE_SPECIAL: u8 = 8;
pub(super) const INVOKE_INTERFACE: u8 = 9;
