//! A fast JVM bytecode interpreter that explains class initialization.

fn main() {}
