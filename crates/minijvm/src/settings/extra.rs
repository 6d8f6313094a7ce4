//! The `-X` and `-XX` options: those that set something, those that only tune HotSpot, and those refused.

use std::num::NonZero;

use anyhow::{Context, Result, bail};
use minijvm_jdk::{Options, Verification};

use crate::output;

/// Options that steer HotSpot's compilers, archive or self-checks, and change nothing that a program may rely on.
const TUNING: [&str; 8] = ["int", "mixed", "comp", "batch", "noclassgc", "debug", "diag", "check:jni"];
const TUNING_PREFIXES: [&str; 4] = ["X:", "share:", "mn", "log:disable"];

/// Options that start something beside the program. It runs as well without, but someone will look for the result.
const HOTSPOT_SERVICES: [&str; 3] = ["X:StartFlightRecording", "X:OnOutOfMemoryError=", "X:OnError="];

/// Applies `flags`, each given without its `-X`.
pub fn apply(flags: &[String], options: &mut Options) -> Result<()> {
    for flag in flags {
        apply_one(flag, options).with_context(|| format!("-X{flag}"))?;
    }
    if options.initial_heap.zip(options.max_heap).is_some_and(|(initial, max)| initial > max) {
        bail!("the initial heap size (-Xms) is larger than the limit (-Xmx); lower the one or raise the other");
    }
    Ok(())
}

fn apply_one(flag: &str, options: &mut Options) -> Result<()> {
    let after = |prefixes: &[&str]| prefixes.iter().find_map(|prefix| flag.strip_prefix(prefix));
    // To HotSpot a size of zero means the default, except as the heap's limit.
    let unless_zero = |size| (size != 0).then_some(size);
    if let Some(size) = after(&["mx", "X:MaxHeapSize="]) {
        options.max_heap = Some(parse_size(size)?);
    } else if let Some(size) = after(&["ms", "X:InitialHeapSize="]) {
        options.initial_heap = unless_zero(parse_size(size)?);
    } else if let Some(size) = after(&["ss"]) {
        options.stack_size = unless_zero(parse_size(size)?);
    } else if let Some(kibibytes) = after(&["X:ThreadStackSize="]) {
        options.stack_size = unless_zero(parse_size(kibibytes)?.saturating_mul(1024));
    } else if let Some(size) = after(&["X:MaxDirectMemorySize="]) {
        options.properties.push(("sun.nio.MaxDirectMemorySize".into(), parse_size(size)?.to_string()));
    } else if let Some(number) = after(&["X:MaxRAMPercentage="]) {
        let percentage = number.parse().ok().filter(|percentage| (0.0..=100.0).contains(percentage));
        options.max_heap_percentage = Some(percentage.context("write a number from 0 to 100")?);
    } else if let Some(count) = after(&["X:ActiveProcessorCount="]) {
        options.processors = u16::try_from(parse_count(count)?).ok().and_then(NonZero::new);
    } else if let Some(count) = after(&["X:MaxJavaStackTraceDepth="]) {
        options.max_trace_depth = Some(parse_count(count)?);
    } else if let Some(name) = after(&["X:+", "X:-"]) {
        let is_on = flag.starts_with("X:+");
        match name {
            "DisableExplicitGC" => options.no_explicit_gc = is_on,
            "ExitOnOutOfMemoryError" => options.exit_on_out_of_memory = is_on,
            "MaxFDLimit" => options.keep_open_file_limit = !is_on,
            "ReduceSignalUsage" => options.reduce_signals = is_on,
            "UseContainerSupport" => options.ignore_container = !is_on,
            "ShowCodeDetailsInExceptionMessages" => options.no_null_messages = !is_on,
            _ => log::debug!("ignoring -X{flag}"),
        }
    } else if flag == "rs" {
        options.reduce_signals = true;
    } else if let Some(path) = after(&["bootclasspath/a:"]) {
        options.boot_class_path.extend(std::env::split_paths(path));
    } else if let Some(mode) = after(&["verify"]) {
        options.verification = match mode {
            "" | ":all" => Verification::All,
            ":remote" => Verification::Remote,
            ":none" => Verification::None,
            _ => bail!("the modes are all, remote and none"),
        };
    } else if after(&HOTSPOT_SERVICES).is_some() {
        output::print_note(&format!("warning: -X{flag} is not supported, and is ignored"));
    } else if TUNING.contains(&flag) || after(&TUNING_PREFIXES).is_some() {
        log::debug!("ignoring -X{flag}");
    } else if after(&["log"]).is_some() {
        output::print_note(&format!("warning: -X{flag} is ignored; try -verbose:class, -verbose:gc or RUST_LOG"));
    } else if after(&["run"]).is_some() {
        bail!("not supported: minijvm has no agent or debugger interface; remove the option");
    } else {
        bail!("unrecognized or unsupported option; `minijvm --help` lists the options");
    }
    Ok(())
}

/// A count, where a negative one means what zero does: the default, or no limit.
fn parse_count(text: &str) -> Result<usize> {
    Ok(text.parse::<isize>().ok().with_context(|| format!("`{text}` is not a whole number"))?.max(0) as usize)
}

/// A number of bytes, with an optional suffix `k`, `m`, `g` or `t`.
fn parse_size(text: &str) -> Result<usize> {
    let suffix = text.chars().last().and_then(|last| "kmgt".find(last.to_ascii_lowercase()));
    let (digits, unit) = suffix.map_or((text, 1), |index| (&text[..text.len() - 1], 1024 << (10 * index)));
    let size = digits.parse::<usize>().ok().and_then(|count| count.checked_mul(unit));
    size.with_context(|| format!("`{text}` is not a size; write a whole number and a unit, as in 512k, 64m or 2g"))
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn sizes_take_binary_units() {
        assert_eq!(["7", "2k", "3M", "1g"].map(|text| parse_size(text).unwrap()), [7, 2048, 3 << 20, 1 << 30]);
        for wrong in ["", "m", "1.5g", "12mb", "-1", "99999999999t", "1é"] {
            assert!(parse_size(wrong).is_err(), "{wrong}");
        }
    }
}
