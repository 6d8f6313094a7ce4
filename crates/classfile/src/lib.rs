//! Parses and format-checks Java class files (JVMS chapter 4), versions 45 to 69.
//!
//! A [`ClassFile`] owns its bytes and records where things are. Everything else is decoded when it is asked for.
//!
//! ```no_run
//! use minijvm_classfile::ClassFile;
//!
//! let class = ClassFile::parse(std::fs::read("Main.class")?.into())?;
//! for method in class.methods() {
//!     println!("{}{}", class.member_name(method), class.member_descriptor(method));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod access;
mod annotations;
mod attributes;
pub mod bytecode;
mod check;
mod class;
mod code;
pub mod descriptor;
mod error;
mod pool;
mod reader;
mod scan;
#[cfg(test)]
mod tests;
mod text;
mod version;

pub use access::Access;
pub use attributes::{
    Attribute, Attributes, BootstrapMethod, EnclosingMethod, InnerClass, MethodParameter, RecordComponent,
};
pub use class::{ClassFile, MAX_CLASS_FILE_SIZE, Member};
pub use code::{Code, Handler};
pub use descriptor::Kind;
pub use error::FormatError;
pub use pool::{Constant, DynamicRef, MemberRef, Pool};
pub use version::{Rules, Version};
