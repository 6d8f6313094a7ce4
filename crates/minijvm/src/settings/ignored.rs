//! The `-XX` flags that have no effect. Most only tune HotSpot, and pass in silence. The user hears of one that
//! should have given them something, or that looks like a slip for one that works.

use minijvm_explain::suggest;

use crate::output;

/// The flags that `extra` or the scanner acts on. A switch starts with `+`, and any other ends with `=`.
const EFFECTIVE: [&str; 28] = [
    "ActiveProcessorCount=",
    "+AllowRedefinitionToAddDeleteMethods",
    "+CrashOnOutOfMemoryError",
    "+DisableAttachMechanism",
    "+DisableExplicitGC",
    "+DisplayVMOutputToStderr",
    "+DisplayVMOutputToStdout",
    "+EnableDynamicAgentLoading",
    "+ExitOnOutOfMemoryError",
    "Flags=",
    "HeapDumpGzipLevel=",
    "+HeapDumpOnOutOfMemoryError",
    "HeapDumpPath=",
    "+IgnoreUnrecognizedVMOptions",
    "InitialHeapSize=",
    "MaxDirectMemorySize=",
    "+MaxFDLimit",
    "MaxHeapSize=",
    "MaxJavaStackTraceDepth=",
    "MaxRAMPercentage=",
    "OnOutOfMemoryError=",
    "+ReduceSignalUsage",
    "+RestrictContended",
    "+ShowCodeDetailsInExceptionMessages",
    "+StartAttachListener",
    "ThreadStackSize=",
    "+UseContainerSupport",
    "VMOptionsFile=",
];

/// HotSpot's own flags that are within a slip of one of those.
const LOOK_ALIKES: [&str; 3] = ["MinHeapSize", "MinRAMPercentage", "VMThreadStackSize"];

/// How the flags start that someone will look for the result of, and why there is none.
const MISSED: [(&[&str], &str); 10] = [
    (&["-BytecodeVerificationRemote"], "use -Xverify:none"),
    (&["+HeapDumpBefore", "+HeapDumpAfter"], "ask for a dump with `jcmd PID GC.heap_dump FILE`"),
    (&["StartFlightRecording"], "minijvm has no Flight Recorder"),
    (&["OnError=", "ErrorFile="], "minijvm reports a crash only on standard error"),
    (&["+PrintGC"], "try -verbose:gc"),
    (&["+Print", "+Log", "+Trace", "NativeMemoryTracking=s", "NativeMemoryTracking=d"], "minijvm has no such report"),
    (&["ArchiveClassesAtExit=", "DumpLoadedClassList=", "AOTCacheOutput="], "minijvm writes no class archives"),
    (&["MaxRAM=", "MaxRAMFraction="], "set the heap's limit with -Xmx"),
    (&["AutoBoxCacheMax="], "minijvm keeps the library's cache of boxes"),
    (&["-StackTraceInThrowable", "+ShowHiddenFrames"], "stack traces stay as they are"),
];

/// `flag` is given without its `-XX:`.
pub fn pass_over(flag: &str) {
    match remark(flag) {
        Some(remark) => output::warn(&format!("-XX:{flag} is ignored; {remark}")),
        None => log::debug!("ignoring -XX:{flag}"),
    }
}

fn remark(flag: &str) -> Option<String> {
    if let Some((_, reason)) = MISSED.iter().find(|(starts, _)| starts.iter().any(|start| flag.starts_with(start))) {
        return Some((*reason).into());
    }
    let (name, value) = flag.split_once('=').unwrap_or((flag, "VALUE"));
    let name = name.trim_start_matches(['+', '-']);
    let bare = |known: &'static str| known.trim_matches(['+', '=']);
    let nearest = suggest::nearest(name, EFFECTIVE.into_iter().map(bare).chain(LOOK_ALIKES))?;
    let meant = EFFECTIVE.into_iter().find(|known| bare(known) == nearest)?;
    let sign = if flag.starts_with('-') || value == "false" { '-' } else { '+' };
    let spelling = if meant.starts_with('+') { format!("{sign}{nearest}") } else { format!("{meant}{value}") };
    // The scanner has already acted on a flag that is spelled right.
    (spelling != flag).then(|| format!("did you mean -XX:{spelling}?"))
}
