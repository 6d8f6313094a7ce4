//! Linker flags that let an executable stand in for `libjvm.so`.
//!
//! The JDK's C libraries depend on `libjvm.so` and import the VM's entry points from it. An executable that
//! carries that name and exports those symbols satisfies the dependency itself, so HotSpot is never mapped.
//!
//! Internal to minijvm, except that a program which embeds the VM calls [`emit`] from its `build.rs`.

#![forbid(unsafe_code)]

/// Asks Cargo for the flags. Call it from the `build.rs` of each package whose binaries or tests boot a VM.
pub fn emit() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg=-Wl,-soname,libjvm.so");
    for prefix in ["JVM_", "JNI_", "jio_"] {
        println!("cargo::rustc-link-arg=-Wl,--export-dynamic-symbol={prefix}*");
    }
}
