//! x86-64, with the System V calling convention.

pub mod block;
pub mod entries;
pub mod escape;
pub mod float_mode;
pub mod folding;
mod instructions;
pub mod registers;
pub mod variadic;
pub mod wide;

pub use instructions::{load_acquire, log10, prefetch, set_bits, wide_remainder};
