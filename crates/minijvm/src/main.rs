//! The `minijvm` command: `java`'s launcher, and the subcommands that report on classes.

#[cfg(not(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu")))]
compile_error!("minijvm builds only for Linux on x86-64 with glibc");

mod allocator;
mod arguments;
mod commands;
mod crash;
mod locale;
mod output;
mod program;
mod progress;
mod settings;
mod statistics;
mod vm_thread;

fn main() {
    allocator::prepare();
    crash::install_hooks();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    std::process::exit(commands::dispatch(words.collect()))
}
