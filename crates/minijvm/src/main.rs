//! The `minijvm` command: `java`'s launcher, and the subcommands that report on classes.

mod advice;
mod arguments;
mod commands;
mod crash;
mod home;
mod locale;
mod output;
mod program;
mod progress;
mod settings;
mod vm_thread;

#[global_allocator]
static ALLOCATOR: minijvm_sys::allocator::SmallBlocks = minijvm_sys::allocator::SmallBlocks;

fn main() {
    // Page faults for class metadata would be a large part of a short run.
    minijvm_sys::malloc::use_huge_pages();
    crash::install_hooks();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let words = std::env::args_os().skip(1).map(minijvm_sys::encoding::decode);
    std::process::exit(commands::dispatch(words.collect()))
}
