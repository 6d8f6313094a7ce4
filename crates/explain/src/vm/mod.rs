//! Turns what the VM holds into plain data. Nothing here runs Java code or allocates on its heap, so looking changes
//! neither what the program does nor the order in which classes are initialized.

pub mod bytecode;
pub mod delegation;
pub mod frames;
pub mod objects;
