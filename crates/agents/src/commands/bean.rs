//! The bean `com.sun.management:type=DiagnosticCommand`, through which a program runs the commands itself.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value};
use minijvm_jdk::extension::{array_of, string_array};
use minijvm_jdk::fields::{classes, methods};
use minijvm_jdk::typed_natives::{Natives, natives, nothing};
use minijvm_loader::errors;

use super::arguments::{Form, Parameter};
use super::{COMMANDS, Command, MISTAKE};

pub(crate) const NATIVES: Natives = natives! {
    instance "getDiagnosticCommands" "()[Ljava/lang/String;" => names,
    instance "getDiagnosticCommandInfo" "([Ljava/lang/String;)[Lcom/sun/management/internal/DiagnosticCommandInfo;"
        => descriptions,
    instance "executeDiagnosticCommand" "(Ljava/lang/String;)Ljava/lang/String;" => execute,
    // The set of commands never changes.
    instance "setNotificationEnabled" "(Z)V" => nothing,
};

/// A client of the bean may be on another machine, so it can neither write files nor bring code.
const WITHHELD: [&str; 3] = ["GC.heap_dump", "JVMTI.agent_load", "Thread.dump_to_file"];

const WITH_PERMISSION: &str = "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;\
    Ljava/lang/String;Ljava/lang/String;ZLjava/util/List;)V";
const WITHOUT_PERMISSION: &str = "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZLjava/util/List;)V";

classes! {
    COMMAND_INFO = "com/sun/management/internal/DiagnosticCommandInfo",
    ARGUMENT_INFO = "com/sun/management/internal/DiagnosticCommandArgumentInfo",
}

methods! {
    "com/sun/management/internal/DiagnosticCommandArgumentInfo" {
        NEW_ARGUMENT_INFO = "<init>" "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZZZI)V",
    }
    "java/util/Arrays" { AS_LIST = "asList" "([Ljava/lang/Object;)Ljava/util/List;" }
}

fn offered() -> impl Iterator<Item = &'static Command> {
    COMMANDS.iter().filter(|command| !WITHHELD.contains(&command.name))
}

fn names<'t>(thread: &'t Thread, _: Handle<'t>) -> Result<Handle<'t>> {
    string_array(thread, offered().map(|command| command.name))
}

/// The bean always asks about all the commands, in the order of [`names`].
fn descriptions<'t>(thread: &'t Thread, _: Handle<'t>, _names: Handle<'t>) -> Result<Handle<'t>> {
    array_of(thread, COMMAND_INFO.get(thread)?, offered(), describe)
}

fn strings<'t, const N: usize>(thread: &'t Thread, texts: [&str; N]) -> Result<Vec<Value<'t>>> {
    texts.into_iter().map(|text| thread.new_string(text).map(Value::from)).collect()
}

fn describe<'t>(thread: &'t Thread, command: &Command) -> Result<Handle<'t>> {
    let parameters = array_of(thread, ARGUMENT_INFO.get(thread)?, command.parameters, |thread, parameter| {
        let mut positional = command.parameters.iter().filter(|other| !other.is_option());
        describe_parameter(thread, parameter, positional.position(|other| other.name == parameter.name))
    })?;
    let class = COMMAND_INFO.get(thread)?;
    let mut arguments = strings(thread, [command.name, command.description, command.impact])?;
    let takes_permission = class.declared_method("<init>", WITH_PERMISSION).is_some();
    if takes_permission {
        let right = if command.name == "VM.set_flag" { "control" } else { "monitor" };
        arguments.extend(strings(thread, ["java.lang.management.ManagementPermission", right])?);
        arguments.push(Value::Ref(None));
    }
    let is_enabled = true.into();
    arguments.extend([is_enabled, AS_LIST.call(thread, &[parameters.into()])?]);
    thread.construct(class.name(), if takes_permission { WITH_PERMISSION } else { WITHOUT_PERMISSION }, &arguments)
}

fn describe_parameter<'t>(thread: &'t Thread, parameter: &Parameter, position: Option<usize>) -> Result<Handle<'t>> {
    let (kind, default) = parameter.form.kind_and_default();
    let mut arguments = strings(thread, [parameter.name, parameter.description, kind])?;
    arguments.push(default.map(|default| thread.new_string(&default.to_string())).transpose()?.into());
    let (is_mandatory, may_repeat) = (parameter.form == Form::Mandatory, false);
    arguments.extend([is_mandatory, parameter.is_option(), may_repeat].map(Value::from));
    arguments.push(position.map_or(-1, |position| position as i32).into());
    NEW_ARGUMENT_INFO.construct(thread, &arguments)
}

fn execute(thread: &Thread, _: Handle, line: String) -> Result<String> {
    super::run(thread, &line)
        .map_err(|reason| thread.throw(errors::ILLEGAL_ARGUMENT, reason.strip_prefix(MISTAKE).unwrap_or(&reason)))
}
