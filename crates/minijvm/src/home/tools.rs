//! The JDK's tools. Each of them, such as `javac`, is `java` with a main class and a few habits built in.

use std::env;

use anyhow::{Context, Result, bail, ensure};
use minijvm_jdk::Jdk;
use minijvm_sys::encoding;

use super::jshell;
use crate::output::{self, LauncherError};
use crate::{arguments, settings};

pub struct Tool {
    pub name: &'static str,
    /// Empty if the tool was gone before there were modules.
    module: &'static str,
    pub class: &'static str,
    habits: &'static [Habit],
}

#[derive(PartialEq)]
enum Habit {
    /// It runs its user's code, which may need any module.
    AllModules,
    /// The launcher expands `dir/*` in its class path options.
    Wildcards,
    /// The launcher expands `@file`. Other tools do that themselves, by their own rules, or not at all.
    ArgumentFiles,
    /// It copies the JDK's own files, HotSpot among them, into an image.
    MakesImages,
    /// It reads the file of counters that only HotSpot writes.
    SeesOnlyHotSpot,
    /// It cannot work, for this reason.
    Refused(&'static str),
}

use Habit::{AllModules, ArgumentFiles, MakesImages, Refused, SeesOnlyHotSpot, Wildcards};

const fn tool(name: &'static str, module: &'static str, class: &'static str, habits: &'static [Habit]) -> Tool {
    Tool { name, module, class, habits }
}

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    tool("jar",         "jdk.jartool",       "sun.tools.jar.Main",                          &[]),
    tool("jarsigner",   "jdk.jartool",       "sun.security.tools.jarsigner.Main",           &[]),
    tool("javac",       "jdk.compiler",      "com.sun.tools.javac.Main",                    &[Wildcards, AllModules]),
    tool("javadoc",     "jdk.javadoc",       "jdk.javadoc.internal.tool.Main",              &[Wildcards, AllModules]),
    tool("javap",       "jdk.jdeps",         "com.sun.tools.javap.Main",                    &[Wildcards]),
    tool("jcmd",        "jdk.jcmd",          "sun.tools.jcmd.JCmd",                         &[]),
    tool("jconsole",    "jdk.jconsole",      "sun.tools.jconsole.JConsole",                 &[Refused("it opens a window")]),
    tool("jdb",         "jdk.jdi",           "com.sun.tools.example.debug.tty.TTY",         &[]),
    tool("jdeprscan",   "jdk.jdeps",         "com.sun.tools.jdeprscan.Main",                &[Wildcards]),
    tool("jdeps",       "jdk.jdeps",         "com.sun.tools.jdeps.Main",                    &[Wildcards]),
    tool("jfr",         "jdk.jfr",           "jdk.jfr.internal.tool.Main",                  &[Refused("it needs the flight recorder")]),
    tool("jhsdb",       "jdk.hotspot.agent", "sun.jvm.hotspot.SALauncher",                  &[Refused("it reads HotSpot's memory")]),
    tool("jimage",      "jdk.jlink",         "jdk.tools.jimage.Main",                       &[ArgumentFiles]),
    tool("jinfo",       "jdk.jcmd",          "sun.tools.jinfo.JInfo",                       &[]),
    tool("jlink",       "jdk.jlink",         "jdk.tools.jlink.internal.Main",               &[Wildcards, ArgumentFiles, AllModules, MakesImages]),
    tool("jmap",        "jdk.jcmd",          "sun.tools.jmap.JMap",                         &[]),
    tool("jmod",        "jdk.jlink",         "jdk.tools.jmod.Main",                         &[Wildcards, ArgumentFiles]),
    tool("jnativescan", "jdk.jdeps",         "com.sun.tools.jnativescan.Main",              &[Wildcards]),
    tool("jpackage",    "jdk.jpackage",      "jdk.jpackage.main.Main",                      &[MakesImages]),
    tool("jps",         "jdk.jcmd",          "sun.tools.jps.Jps",                           &[SeesOnlyHotSpot]),
    tool("jrunscript",  "java.scripting",    "com.sun.tools.script.shell.Main",             &[AllModules]),
    tool("jshell",      "jdk.jshell",        "jdk.internal.jshell.tool.JShellToolProvider", &[Wildcards]),
    tool("jstack",      "jdk.jcmd",          "sun.tools.jstack.JStack",                     &[]),
    tool("jstat",       "jdk.jcmd",          "sun.tools.jstat.Jstat",                       &[SeesOnlyHotSpot]),
    tool("jstatd",      "jdk.jstatd",        "sun.tools.jstatd.Jstatd",                     &[SeesOnlyHotSpot]),
    tool("jwebserver",  "jdk.httpserver",    "sun.net.httpserver.simpleserver.JWebServer",  &[]),
    tool("keytool",     "java.base",         "sun.security.tools.keytool.Main",             &[]),
    tool("rmiregistry", "java.rmi",          "sun.rmi.registry.RegistryImpl",               &[]),
    tool("serialver",   "jdk.compiler",      "sun.tools.serialver.SerialVer",               &[Wildcards]),
];

/// Tools that later JDKs have dropped, or moved. Without modules these come first, and their classes are in `tools.jar`.
#[rustfmt::skip]
const OLD_TOOLS: &[Tool] = &[
    tool("extcheck",     "",                            "com.sun.tools.extcheck.Main",                      &[]),
    tool("idlj",         "",                            "com.sun.tools.corba.se.idl.toJavaPortable.Compile", &[]),
    tool("javadoc",      "",                            "com.sun.tools.javadoc.Main",                       &[Wildcards]),
    tool("javah",        "",                            "com.sun.tools.javah.Main",                         &[Wildcards]),
    tool("jjs",          "",                            "jdk.nashorn.tools.Shell",                          &[]),
    tool("jjs",          "jdk.scripting.nashorn.shell", "jdk.nashorn.tools.jjs.Main",                       &[AllModules]),
    tool("native2ascii", "",                            "sun.tools.native2ascii.Main",                      &[]),
    tool("pack200",      "java.base",                   "com.sun.java.util.jar.pack.Driver",                &[]),
    tool("rmic",         "jdk.rmic",                    "sun.rmi.rmic.Main",                                &[Wildcards]),
    tool("schemagen",    "",                            "com.sun.tools.internal.jxc.SchemaGenerator",       &[]),
    tool("wsgen",        "",                            "com.sun.tools.internal.ws.WsGen",                  &[]),
    tool("wsimport",     "",                            "com.sun.tools.internal.ws.WsImport",               &[]),
    tool("xjc",          "",                            "com.sun.tools.internal.xjc.Driver",                &[]),
];

const CLASS_PATH_OPTIONS: [&str; 3] = ["-cp", "-classpath", "--class-path"];

/// The command line of `java` that does what the tool called `name` does with `words`.
pub fn command_line_of(name: &str, words: Vec<String>) -> Result<Vec<String>> {
    let jdk = Jdk::find(None)?;
    let refusal = |reason: &str| {
        let real = jdk.installation.join("bin").join(name);
        let way_out = if real.exists() { format!("; {} runs on HotSpot", real.display()) } else { String::new() };
        format!("{name} does not run on minijvm: {reason}{way_out}")
    };
    let mut suitable = OLD_TOOLS.iter().chain(TOOLS).filter(|tool| !jdk.has_modules() || !tool.module.is_empty());
    let tool = suitable.find(|tool| tool.name == name).with_context(|| refusal("it is no tool of OpenJDK today"))?;

    let words = if tool.habits.contains(&ArgumentFiles) { arguments::expand_files(words)? } else { words };
    let (for_vm, mut own): (Vec<_>, Vec<_>) = words.into_iter().partition(|word| word.starts_with("-J"));
    let is_bare = for_vm.iter().any(|word| word == "-J");
    ensure!(!is_bare, LauncherError("The -J option should not be followed by a space.".into()));

    // `CLASSPATH` is for the tool to read, and not for its VM to load from.
    let own_classes =
        if jdk.has_modules() { String::new() } else { encoding::decode(jdk.root().join("lib/tools.jar")) };
    let mut options =
        vec![format!("--class-path={own_classes}"), format!("-Dapplication.home={}", encoding::decode(jdk.root()))];
    let class_path = env::var_os("CLASSPATH").map(encoding::decode);
    options.extend(class_path.map(|path| format!("-Denv.class.path={}", with_wildcards_expanded(&path))));
    for habit in tool.habits {
        match habit {
            AllModules if jdk.has_modules() => options.push("--add-modules=ALL-DEFAULT".into()),
            Wildcards => expand_class_path_options(&mut own),
            AllModules | ArgumentFiles => {}
            MakesImages => {
                options.push(format!("--java-home={}", encoding::decode(&jdk.installation)));
                note_hotspot_in_image(name, &own);
            }
            SeesOnlyHotSpot => output::print_note(&format!("note: {name} sees HotSpot's processes, but not minijvm's")),
            Refused(reason) => bail!(refusal(reason)),
        }
    }
    options.extend(for_vm.iter().map(|word| word["-J".len()..].to_owned()));
    let main = match name {
        "jshell" => vec![encoding::decode(jdk.home.join(jshell::SOURCE))],
        _ if !jdk.has_modules() => vec![tool.class.into()],
        _ => vec!["-m".into(), format!("{}/{}", tool.module, tool.class)],
    };
    Ok([options, main, own].concat())
}

fn expand_class_path_options(words: &mut [String]) {
    let mut is_value = false;
    for word in words {
        if is_value {
            *word = with_wildcards_expanded(word);
        } else if let Some(path) = word.strip_prefix("--class-path=") {
            *word = format!("--class-path={}", with_wildcards_expanded(path));
        }
        is_value = CLASS_PATH_OPTIONS.contains(&word.as_str());
    }
}

fn with_wildcards_expanded(class_path: &str) -> String {
    settings::expand_class_path(class_path).iter().map(encoding::decode).collect::<Vec<_>>().join(":")
}

/// A single option only asks something, as `--help` does.
fn note_hotspot_in_image(name: &str, words: &[String]) {
    if words.len() > 1 || words.iter().any(|word| !word.starts_with('-')) {
        output::print_note(&format!(
            "note: what {name} makes runs on HotSpot; to run an image on minijvm, use `minijvm home --java-home IMAGE DIR`"
        ));
    }
}
