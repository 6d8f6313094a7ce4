//! Tests that run the `minijvm` binary. They are modules of one test program, which keeps the build quick.

mod advice;
mod bad_input;
mod call_sites;
mod check;
mod class_loading;
mod compatibility;
mod discovery;
mod explain;
mod files;
mod handlers;
mod inputs;
mod inspect;
mod interpreter;
mod jars;
mod jni;
mod launcher;
mod management;
mod option_sources;
mod process;
mod races;
mod random_programs;
mod resources;
mod sarif;
mod sources;
mod truths;
mod verify;
