//! Objects and values, read from their fields: `toString` and `getMessage` are the program's code.

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Thread, Value};
use minijvm_jdk::null_pointer_message;
use minijvm_jdk::subjects::Subject;
use minijvm_loader::{Class, Field};

use super::delegation::{CLASS_LOADER, name_of_built_in};
use super::frames;
use crate::journal::Throw;
use crate::naming::simple_name;
use crate::report::FieldName;

pub const THREAD: &str = "java/lang/Thread";

/// The most characters of a string that a report quotes.
const LONGEST_QUOTE: usize = 60;
/// A chain of causes can be a loop.
const MOST_CAUSES: usize = 16;
/// Where an exception keeps its cause. In JDK 8 and 11, some that are older than `getCause` have a field of their own.
const CAUSE_FIELDS: [(&str, &str); 5] = [
    ("java/lang/Throwable", "cause"),
    ("java/lang/ExceptionInInitializerError", "exception"),
    ("java/lang/ClassNotFoundException", "ex"),
    ("java/lang/reflect/UndeclaredThrowableException", "undeclaredThrowable"),
    ("java/security/PrivilegedActionException", "exception"),
];

/// The field `name` that the JDK's class `holder` declares, if `object` is an instance of that class.
pub fn field<'t>(thread: &'t Thread, object: Handle<'t>, holder: &str, name: &str) -> Option<Value<'t>> {
    let holder = Class::of_handle(object).ancestry().find(|class| class.name() == holder)?;
    Some(thread.get_field(object, holder.declared_field(name)?))
}

pub fn object_field<'t>(thread: &'t Thread, object: Handle<'t>, holder: &str, name: &str) -> Option<Handle<'t>> {
    field(thread, object, holder, name)?.object()
}

/// The object that `field` holds, if it is a static one.
pub fn static_object(thread: &Thread, field: Field) -> Option<Handle<'_>> {
    if !field.is_static() || field.kind() != Kind::Reference {
        return None;
    }
    thread.get_field(field.class().mirror(thread.mutator()), field).object()
}

pub fn string_field(thread: &Thread, object: Handle, holder: &str, name: &str) -> Option<String> {
    object_field(thread, object, holder, name).map(|string| thread.string(string))
}

pub fn thread_name<'a>(thread: &Thread, subject: impl Into<Subject<'a>>) -> String {
    name_of_thread(thread, subject.into().object)
}

/// The name of a `java.lang.Thread`. A virtual thread often has none, and goes by its id, as in `#21`.
pub fn name_of_thread(thread: &Thread, object: Option<Handle>) -> String {
    let name = object.and_then(|object| {
        let name = string_field(thread, object, THREAD, "name")?;
        Some(if name.is_empty() { format!("#{}", field(thread, object, THREAD, "tid")?.bits()) } else { name })
    });
    // Only the thread that boots the VM runs code before it has an object.
    name.unwrap_or_else(|| "main".to_owned())
}

/// The Java id of the virtual thread that `thread` carries. It stays when that moves to another carrier.
pub fn virtual_thread_id(thread: &Thread) -> Option<u64> {
    let object = thread.object().filter(|_| thread.is_carrying())?;
    field(thread, object, THREAD, "tid").map(Value::bits)
}

/// What a report calls `object`, if it is a class loader: its `getName()`, or else its class without the package.
pub fn loader_name(thread: &Thread, object: Handle) -> Option<String> {
    let name = field(thread, object, CLASS_LOADER, "name")?.object().map(|name| thread.string(name));
    let class = Class::of_handle(object);
    let name = name.or_else(|| name_of_built_in(class).map(String::from));
    Some(name.unwrap_or_else(|| simple_name(&class.java_name()).to_owned()))
}

pub fn describe_value(thread: &Thread, kind: Kind, value: Value) -> String {
    match (kind, value) {
        (Kind::Boolean, Value::Int(int)) => (int != 0).to_string(),
        (Kind::Char, Value::Int(int)) => {
            format!("{:?}", char::from_u32(int as u32).unwrap_or(char::REPLACEMENT_CHARACTER))
        }
        (_, Value::Int(int)) => int.to_string(),
        (_, Value::Long(long)) => long.to_string(),
        (_, Value::Float(float)) => format!("{float:?}"),
        (_, Value::Double(double)) => format!("{double:?}"),
        (_, Value::Ref(Some(object))) => describe_object(thread, object),
        (_, Value::Ref(None) | Value::Void) => "null".to_owned(),
    }
}

/// `"text"`, `7`, `Colour.RED`, `Main.class`, `new int[3]` or `a java.util.ArrayList`.
pub fn describe_object(thread: &Thread, object: Handle) -> String {
    let class = Class::of_handle(object);
    let boxed = || class.declared_field("value").filter(|field| field.kind() != Kind::Reference);
    if class.name() == "java/lang/String" {
        let text = thread.string(object);
        let quoted: String = text.chars().take(LONGEST_QUOTE).collect();
        format!("\"{quoted}{}\"", if quoted.len() < text.len() { "..." } else { "" })
    } else if class.name() == "java/lang/Class" {
        format!("{}.class", Class::from_mirror(object).java_name())
    } else if class.is_array() {
        let type_name = minijvm_classfile::descriptor::java_name(class.name());
        format!("new {}", type_name.replacen("[]", &format!("[{}]", object.length()), 1))
    } else if let Some(value) = boxed().filter(|_| class.package() == "java/lang") {
        describe_value(thread, value.kind(), thread.get_field(object, value))
    } else if let Some(constant) = string_field(thread, object, "java/lang/Enum", "name") {
        // A constant with a body is an instance of a subclass.
        let declaring = class.ancestry().take_while(|class| class.name() != "java/lang/Enum").last().unwrap_or(class);
        format!("{}.{constant}", declaring.java_name())
    } else if class.is_hidden() && !frames::is_users(class) {
        "a lambda".to_owned()
    } else {
        let name = class.java_name();
        format!("{} {name}", if name.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" })
    }
}

/// The instance fields that the user's classes give `object`, with their values.
pub fn describe_fields(thread: &Thread, object: Handle) -> Vec<(FieldName, String)> {
    let classes = Class::of_handle(object).ancestry().filter(|&class| frames::is_users(class));
    let describe = |field: Field| {
        let name = FieldName { class: field.class().java_name(), name: field.name().to_owned() };
        (name, describe_value(thread, field.kind(), thread.get_field(object, field)))
    };
    classes.flat_map(Class::fields).filter(|field| !field.is_static()).map(describe).collect()
}

/// `exception`, its cause, and so on. An exception with no cause yet names itself as its cause.
pub fn causes<'t>(thread: &'t Thread, exception: Handle<'t>) -> impl Iterator<Item = Handle<'t>> {
    let cause = |&of: &Handle<'t>| {
        CAUSE_FIELDS.iter().find_map(|(holder, name)| object_field(thread, of, holder, name).filter(|it| !it.same(of)))
    };
    std::iter::successors(Some(exception), cause).take(MOST_CAUSES)
}

/// `exception` and its causes, each as `class: message`.
pub fn exception_chain(thread: &Thread, exception: Handle) -> Vec<String> {
    let describe = |exception| {
        let class = Class::of_handle(exception);
        let message = string_field(thread, exception, "java/lang/Throwable", "detailMessage").or_else(|| {
            let trace = minijvm_jdk::backtrace_of(thread, exception);
            let &(method, bci) = trace.first().filter(|_| class.name() == "java/lang/NullPointerException")?;
            null_pointer_message(method, bci?)
        });
        message.map_or(class.java_name(), |message| format!("{}: {message}", class.java_name()))
    };
    causes(thread, exception).map(describe).collect()
}

/// What ended the initializer of `class`, without the `ExceptionInInitializerError` around it.
pub fn thrown(thread: &Thread, class: Class, exception: Handle) -> Throw {
    let is_wrapper = |&it: &Handle| Class::of_handle(it).name() == "java/lang/ExceptionInInitializerError";
    let exception = causes(thread, exception).find(|it| !is_wrapper(it)).unwrap_or(exception);
    let trace = minijvm_jdk::backtrace_of(thread, exception);
    let place = |&(method, bci)| frames::place(method, bci);
    let statement = trace.iter().find(|(it, _)| it.method.class() == class && it.method.name() == "<clinit>");
    let written = trace.iter().find(|(it, _)| frames::is_written_by_user(it.method) && frames::is_users(class));
    Throw {
        chain: exception_chain(thread, exception),
        at: written.or(statement).map(place),
        statement: statement.map(place),
    }
}
