//! Chooses how handlers are chained. Stable Rust turns a final call into a jump only when it optimizes.

use std::env;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(tail_calls)");
    let optimized = matches!(env::var("OPT_LEVEL").as_deref(), Ok("2" | "3"));
    if optimized && env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rustc-cfg=tail_calls");
    }
}
