//! The `-X` and `-XX` options: those that set something, those that only tune HotSpot, and those refused.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use minijvm_jdk::{Jdk, Options, Verification};
use minijvm_sys::encoding;

use super::{ignored, properties};
use crate::output::{self, LauncherError};

/// Options that steer HotSpot's compilers, collectors or archive, and change nothing that a program may rely on.
const TUNING: [&str; 9] = ["int", "incgc", "mixed", "comp", "batch", "noclassgc", "debug", "noagent", "log:async"];
const TUNING_PREFIXES: [&str; 6] = ["share:", "mn", "maxf", "minf", "maxjitcodesize", "log:disable"];

/// Whether the last of `flags` to say so wants unknown options passed over. Each is given without its `-X`.
pub fn ignores_unrecognized<'a>(flags: impl Iterator<Item = &'a str>) -> bool {
    flags.filter_map(|flag| flag.strip_suffix("IgnoreUnrecognizedVMOptions")).last() == Some("X:+")
}

/// Applies `flags`, each given without its `-X`.
pub fn apply(flags: &[String], jdk: &Jdk, options: &mut Options) -> Result<()> {
    for flag in flags {
        let is_known = apply_one(flag, jdk, options).with_context(|| format!("-X{flag}"))?;
        if !is_known && !ignores_unrecognized(flags.iter().map(String::as_str)) {
            bail!(LauncherError(format!("Unrecognized option: -X{flag}; `minijvm --help` lists the options")));
        }
    }
    if options.initial_heap.zip(options.max_heap).is_some_and(|(initial, max)| initial > max) {
        bail!("the initial heap size (-Xms) is larger than the limit (-Xmx); lower the one or raise the other");
    }
    Ok(())
}

/// It is `false` for an unknown flag.
fn apply_one(flag: &str, jdk: &Jdk, options: &mut Options) -> Result<bool> {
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
        options.properties.push((properties::MAX_DIRECT_MEMORY.into(), parse_size(size)?.to_string()));
    } else if let Some(number) = after(&["X:MaxRAMPercentage="]) {
        let percentage = number.parse().ok().filter(|percentage| (0.0..=100.0).contains(percentage));
        options.max_heap_percentage = Some(percentage.context("write a number from 0 to 100")?);
    } else if let Some(count) = after(&["X:ActiveProcessorCount="]) {
        options.processors = u16::try_from(parse_count(count)?).ok().and_then(NonZero::new);
    } else if let Some(count) = after(&["X:MaxJavaStackTraceDepth="]) {
        options.max_trace_depth = Some(parse_count(count)?);
    } else if let Some(commands) = after(&["X:OnOutOfMemoryError="]) {
        options.on_out_of_memory.push(commands.into());
    } else if let Some(path) = after(&["X:HeapDumpPath="]) {
        options.heap_dump.path = path.into();
    } else if let Some(level) = after(&["X:HeapDumpGzipLevel="]) {
        let level = level.parse().ok().filter(|&level| level <= 9);
        options.heap_dump.gzip_level = level.context("write a number from 0 to 9")?;
    } else if let Some(name) = after(&["X:+", "X:-"]) {
        let is_on = flag.starts_with("X:+");
        match name {
            "DisableAttachMechanism" => options.no_attach = is_on,
            "StartAttachListener" => options.start_attach_listener = is_on,
            "EnableDynamicAgentLoading" => options.dynamic_agents = Some(is_on),
            "DisableExplicitGC" => options.no_explicit_gc = is_on,
            "HeapDumpOnOutOfMemoryError" => options.heap_dump.on_out_of_memory = is_on,
            "ExitOnOutOfMemoryError" => options.exit_on_out_of_memory = is_on,
            "CrashOnOutOfMemoryError" => options.crash_on_out_of_memory = is_on,
            "DisplayVMOutputToStderr" => options.messages_on_stderr = is_on,
            "DisplayVMOutputToStdout" => options.messages_on_stderr &= !is_on,
            "AllowRedefinitionToAddDeleteMethods" => options.redefinition_adds_methods = is_on,
            "RestrictContended" => options.unrestricted_contended = !is_on,
            "MaxFDLimit" => options.keep_open_file_limit = !is_on,
            "ReduceSignalUsage" => options.reduce_signals = is_on,
            "UseContainerSupport" => options.ignore_container = !is_on,
            "ShowCodeDetailsInExceptionMessages" => options.no_null_messages = !is_on,
            _ => ignored::pass_over(&flag[2..]),
        }
    } else if flag == "rs" {
        options.reduce_signals = true;
    } else if let Some(path) = after(&["bootclasspath/a:"]) {
        options.boot_class_path.extend(split_paths(path));
    } else if let Some(path) = after(&["bootclasspath/p:"]).filter(|_| !jdk.has_modules()) {
        options.boot_class_path_prefix.splice(..0, split_paths(path));
    } else if let Some(path) = after(&["bootclasspath:"]).filter(|_| !jdk.has_modules()) {
        // It undoes the two flags above, where they came before it.
        options.boot_class_path_prefix.clear();
        options.boot_class_path.clear();
        options.boot_class_path_base = Some(split_paths(path));
    } else if let Some(mode) = after(&["verify"]) {
        options.verification = match mode {
            "" | ":all" => Verification::All,
            ":remote" => Verification::Remote,
            ":none" => Verification::None,
            _ => bail!("the modes are all, remote and none"),
        };
    } else if let Some(flag) = after(&["X:"]) {
        ignored::pass_over(flag);
    } else if flag == "check:jni" {
        output::warn("-Xcheck:jni is ignored; minijvm has no extra checks for JNI calls");
    } else if matches!(flag, "share:dump" | "prof") {
        output::warn(&format!("-X{flag} is not supported, and is ignored"));
    } else if TUNING.contains(&flag) || after(&TUNING_PREFIXES).is_some() || after(&["log:"]).is_some_and(is_quiet) {
        log::debug!("ignoring -X{flag}");
    } else if after(&["log"]).is_some() {
        output::warn(&format!("-X{flag} is ignored; try -verbose:class, -verbose:gc or RUST_LOG"));
    } else if after(&["run"]).is_some() {
        bail!("native agents and JDWP are not supported; debug on `java`");
    } else if after(&["bootclasspath:", "bootclasspath/p:"]).is_some() {
        bail!("no longer a supported option since JDK 9; use --patch-module or -Xbootclasspath/a");
    } else {
        return Ok(false);
    }
    Ok(true)
}

fn split_paths(paths: &str) -> Vec<PathBuf> {
    std::env::split_paths(&encoding::encode(paths)).collect()
}

/// Whether a setting of `-Xlog` asks for nothing that HotSpot would print in a sound run.
fn is_quiet(setting: &str) -> bool {
    let mut selections = setting.split(':').take(1).flat_map(|selections| selections.split(','));
    selections.all(|selection| ["=off", "=error", "=warning"].iter().any(|level| selection.ends_with(level)))
}

/// A count, where a negative one means what zero does: the default, or no limit.
fn parse_count(text: &str) -> Result<usize> {
    Ok(text.parse::<isize>().ok().with_context(|| format!("`{text}` is not a whole number"))?.max(0) as usize)
}

/// A number of bytes, decimal or hexadecimal, with an optional suffix `k`, `m`, `g` or `t`.
fn parse_size(text: &str) -> Result<usize> {
    let unit = match text.chars().last() {
        Some('k' | 'K') => 1 << 10,
        Some('m' | 'M') => 1 << 20,
        Some('g' | 'G') => 1 << 30,
        Some('t' | 'T') => 1 << 40,
        _ => 1,
    };
    let digits = if unit == 1 { text } else { &text[..text.len() - 1] };
    let hexadecimal = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
    let count = hexadecimal.map_or(digits.parse(), |digits| usize::from_str_radix(digits, 16));
    let size = count.ok().and_then(|count| count.checked_mul(unit));
    size.with_context(|| format!("`{text}` is not a size; write a whole number and a unit, as in 512k, 64m or 2g"))
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn sizes_take_binary_units() {
        assert_eq!(
            ["7", "2k", "3M", "1g", "0x1Fk"].map(|text| parse_size(text).unwrap()),
            [7, 2048, 3 << 20, 1 << 30, 31 << 10]
        );
        for wrong in ["", "m", "1.5g", "12mb", "-1", "99999999999t", "1é"] {
            assert!(parse_size(wrong).is_err(), "{wrong}");
        }
    }
}
