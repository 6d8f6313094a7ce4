//! The diagnostic commands of `jcmd`. Their names, arguments and output are HotSpot's, which scripts and tools know.

pub(crate) mod agent;
mod arguments;
pub(crate) mod bean;
pub(crate) mod heap;
mod help;
mod loaders;
pub(crate) mod vm;

use minijvm_interpreter::Thread;
use minijvm_jdk::extension::{self, Flag};

use crate::Reply;
use crate::snapshot::Objects;
use arguments::{Arguments, Form, Parameter};

struct Command {
    name: &'static str,
    description: &'static str,
    impact: &'static str,
    parameters: &'static [Parameter],
    run: fn(&Thread, &Arguments) -> Reply,
}

const fn parameter(name: &'static str, form: Form, description: &'static str) -> Parameter {
    Parameter { name, form, description }
}

/// How a tool is told that it has asked wrongly.
const MISTAKE: &str = "java.lang.IllegalArgumentException: ";

const LOW: &str = "Low";
const WHOLE_HEAP: &str = "High: the program stands still for a time that grows with the heap.";

const ALL: Parameter = parameter("-all", Form::Switch(false), "Includes garbage, and doesn't collect first");
const PARALLEL: Parameter = parameter("-parallel", Form::Number, "Has no effect: one thread does the work");

const COMMANDS: &[Command] = &[
    Command {
        name: "GC.class_histogram",
        description: "Counts the instances of each class, and their bytes.",
        impact: WHOLE_HEAP,
        parameters: &[ALL, PARALLEL],
        run: |thread, arguments| Ok(heap::histogram(thread, Objects::all_if(arguments.is_on("-all")))),
    },
    Command {
        name: "GC.heap_dump",
        description: "Writes the heap to a file in HPROF format.",
        impact: WHOLE_HEAP,
        parameters: &[
            parameter("filename", Form::Mandatory, "The file, in which %p stands for the process's id"),
            ALL,
            parameter("-gz", Form::Number, "Compresses with gzip, from 1 for the fastest to 9 for the smallest"),
            parameter("-overwrite", Form::Switch(false), "Replaces a file that exists"),
            PARALLEL,
        ],
        run: |thread, arguments| {
            let path = extension::with_process_id(arguments.text("filename"));
            let objects = Objects::all_if(arguments.is_on("-all"));
            Ok(heap::dump(thread, &path, objects, arguments.get("-gz"), arguments.is_on("-overwrite")))
        },
    },
    Command {
        name: "GC.heap_info",
        description: "Prints how much each generation holds.",
        impact: LOW,
        parameters: &[],
        run: |_, _| Ok(heap::info()),
    },
    Command {
        name: "GC.run",
        description: "Collects the whole heap.",
        impact: WHOLE_HEAP,
        parameters: &[],
        run: |thread, _| {
            thread.mutator().collect();
            Ok(String::new())
        },
    },
    Command {
        name: "GC.run_finalization",
        description: "Runs the finalizers that are due.",
        impact: "Medium: it waits for the program's finalizers.",
        parameters: &[],
        run: |thread, _| vm::run_finalization(thread),
    },
    Command {
        name: "JVMTI.agent_load",
        description: "Loads a Java agent. Native agents are not supported.",
        impact: LOW,
        parameters: &[
            parameter("library path", Form::Mandatory, "The agent's jar"),
            parameter("agent option", Form::Optional, "The text for its agentmain"),
        ],
        run: |thread, arguments| {
            agent::load_file(thread, arguments.text("library path"), arguments.get("agent option"))
        },
    },
    Command {
        name: "Thread.dump_to_file",
        description: "Writes the stack of every thread, virtual ones too, to a file. It needs JDK 21 or later.",
        impact: "Medium: it takes a time that grows with the threads.",
        parameters: &[
            parameter("filepath", Form::Mandatory, "The file, in which %p stands for the process's id"),
            parameter("-overwrite", Form::Switch(false), "Replaces a file that exists"),
            parameter("-format", Form::Word, "plain, which is the default, or json"),
        ],
        run: |thread, arguments| {
            let path = extension::with_process_id(arguments.text("filepath"));
            vm::threads_to_file(thread, &path, arguments.get("-format") == Some("json"), arguments.is_on("-overwrite"))
        },
    },
    Command {
        name: "Thread.print",
        description: "Prints each platform thread's stack and locks, and any deadlock.",
        impact: "Medium: the program stands still for a time that grows with its threads.",
        parameters: &[
            parameter("-l", Form::Switch(false), "Adds the locks of java.util.concurrent, which takes a collection"),
            parameter("-e", Form::Switch(false), "Has no effect"),
        ],
        run: |thread, arguments| Ok(vm::threads(thread, arguments.is_on("-l"))),
    },
    Command {
        name: "VM.classloaders",
        description: "Prints the tree of class loaders.",
        impact: LOW,
        parameters: &[
            parameter("show-classes", Form::Switch(false), "Lists the classes that each has defined"),
            parameter("verbose", Form::Switch(false), "Adds the address of each"),
            parameter("fold", Form::Switch(true), "Gives one line to siblings of one name and class"),
        ],
        run: |thread, arguments| {
            let [classes, addresses, fold] = ["show-classes", "verbose", "fold"].map(|name| arguments.is_on(name));
            Ok(loaders::tree(thread, loaders::Style { classes, addresses, fold }))
        },
    },
    Command {
        name: "VM.command_line",
        description: "Prints the options, the program and the class path that the VM started with.",
        impact: LOW,
        parameters: &[],
        run: |_, _| Ok(vm::command_line()),
    },
    Command {
        name: "VM.flags",
        description: "Prints the -XX flags that a tool can ask about.",
        impact: LOW,
        parameters: &[parameter("-all", Form::Switch(false), "Has no effect")],
        run: |_, _| Ok(Flag::all().map(|flag| flag.to_string()).join(" ") + "\n"),
    },
    Command {
        name: "VM.set_flag",
        description: "Changes HeapDumpOnOutOfMemoryError, HeapDumpPath or HeapDumpGzipLevel.",
        impact: LOW,
        parameters: &[
            parameter("flag name", Form::Mandatory, "The flag, without -XX:"),
            parameter("string value", Form::Optional, "Its new setting"),
        ],
        run: |_, arguments| {
            Flag::set(arguments.text("flag name"), arguments.text("string value")).map(|()| String::new())
        },
    },
    Command {
        name: "VM.system_properties",
        description: "Prints the system properties.",
        impact: LOW,
        parameters: &[],
        run: |thread, _| vm::system_properties(thread),
    },
    Command {
        name: "VM.uptime",
        description: "Prints the seconds since the VM started.",
        impact: LOW,
        parameters: &[],
        run: |_, _| Ok(format!("{:.3} s\n", extension::uptime().as_secs_f64())),
    },
    Command {
        name: "VM.version",
        description: "Prints the versions of minijvm and of the JDK.",
        impact: LOW,
        parameters: &[],
        run: |_, _| Ok(vm::version()),
    },
    Command {
        name: "help",
        description: "Lists the commands, or describes one.",
        impact: LOW,
        parameters: &[
            parameter("command name", Form::Optional, "The command to describe"),
            parameter("-all", Form::Switch(false), "Says in the list what each command does"),
        ],
        run: |_, arguments| Ok(help(arguments.get("command name"), arguments.is_on("-all"))),
    },
];

fn find(name: &str) -> Option<&'static Command> {
    COMMANDS.iter().find(|command| command.name == name)
}

fn help(name: Option<&str>, describes_all: bool) -> String {
    let Some(name) = name else { return help::list(COMMANDS, describes_all) };
    find(name).map_or_else(|| format!("Help unavailable : '{name}' : No such command\n"), help::describe)
}

/// Carries out one line that was given to `jcmd`.
pub(crate) fn run(thread: &Thread, line: &str) -> Reply {
    if line.trim_start().starts_with('#') {
        return Ok(String::new());
    }
    let mistake = |message: String| format!("{MISTAKE}{message}");
    let words = arguments::words(line).map_err(mistake)?;
    let Some((name, rest)) = words.split_first() else { return Ok(String::new()) };
    let unknown = || mistake(format!("Unknown diagnostic command '{name}'; 'help' lists those that minijvm has"));
    let command = find(name).ok_or_else(unknown)?;
    if matches!(rest, [word] if ["-h", "-help", "--help"].contains(&word.as_str())) {
        return Ok(help::describe(command));
    }
    (command.run)(thread, &Arguments::parse(command.parameters, rest).map_err(mistake)?)
}
