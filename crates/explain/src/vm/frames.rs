//! Places and causes, from a thread's stack.

use std::sync::OnceLock;

use minijvm_classfile::Access;
use minijvm_interpreter::{CallStack, Frame, ThreadView, Trigger};
use minijvm_loader::{Class, Declaration, Field, Method};

use super::bytecode;
use crate::journal::{Activation, Author};
use crate::report::{Cause, Place};

/// The JDK's modules that `check` was asked about. Their classes count as the user's.
pub static CHECKED_MODULES: OnceLock<Vec<String>> = OnceLock::new();

/// Whether `class` is the program's or a library's: not in the JDK, and not made by it for a lambda or a proxy.
pub fn is_users(class: Class) -> bool {
    let is_generated = (class.is_hidden() && class.access().contains(Access::SYNTHETIC))
        || class.is_magic_accessor()
        || class.superclass().is_some_and(|superclass| superclass.name() == "java/lang/reflect/Proxy");
    let is_checked = || CHECKED_MODULES.get().is_some_and(|it| it.iter().any(|it| class.module().name() == Some(it)));
    !is_generated && (!class.is_known_well_formed() || (!class.is_hidden() && is_checked()))
}

/// Whether a user wrote `method`. Before Java 11, `javac` reached private members through `access$000` and the like.
pub fn is_written_by_user(method: Method) -> bool {
    is_users(method.class()) && !(method.access().contains(Access::SYNTHETIC) && method.name().starts_with("access$"))
}

pub fn place(declaration: Declaration, bci: Option<u16>) -> Place {
    Place {
        class: declaration.method.class().java_name(),
        method: declaration.method.name().to_owned(),
        file: declaration.file().source_file().map(str::to_owned),
        line: declaration.code().zip(bci).and_then(|(code, bci)| code.line_at(bci.into())),
    }
}

pub fn frame_place(frame: Frame) -> Place {
    place(frame.declaration(), frame.bci())
}

/// The stack from the innermost frame that a user wrote. What lies above it only acts for that frame.
pub fn from_user<'a>(thread: impl Into<CallStack<'a>>) -> impl Iterator<Item = Frame<'a>> {
    thread.into().frames().skip_while(|frame| !is_written_by_user(frame.method()))
}

/// The frames that a stack trace would show.
pub fn visible<'a>(thread: impl Into<CallStack<'a>>) -> impl Iterator<Item = Frame<'a>> {
    thread.into().frames().filter(|frame| !frame.method().is_hidden() || is_users(frame.method().class()))
}

pub fn user_place<'a>(thread: impl Into<CallStack<'a>>) -> Option<Place> {
    from_user(thread).next().map(frame_place)
}

/// Whether `method` is the one that should set `field`: its class's `<clinit>`, or else a constructor.
fn initializes(method: Method, field: Field) -> bool {
    method.class() == field.class() && method.name() == if field.is_static() { "<clinit>" } else { "<init>" }
}

/// The place in the innermost initializer of a user's class, at an access to `field`.
pub fn statement(thread: ThreadView, field: Field) -> Option<Place> {
    let is_initializer = |it: Method| initializes(it, field) || (it.name() == "<clinit>" && is_users(it.class()));
    thread.frames().find(|frame| is_initializer(frame.method())).map(frame_place)
}

/// How far the initializer of `field` has got. It has not started while its class waits for a supertype.
pub fn origin(thread: ThreadView, field: Field) -> Option<Place> {
    thread.frames().find(|frame| initializes(frame.method(), field)).map(frame_place)
}

pub fn activation(thread: ThreadView) -> Activation {
    let mut calls: Vec<_> = from_user(thread).map(|frame| (frame.method().bits(), frame.bci().unwrap_or(0))).collect();
    calls.reverse();
    Activation(calls)
}

/// Who stores into a static of `class` now: the first of the user's frames that is not an ordinary method of the class.
pub fn author(thread: ThreadView, class: Class) -> Author {
    let is_helper = |method: Method| method.class() == class && !method.name().starts_with('<');
    match thread.frames().find(|frame| is_written_by_user(frame.method()) && !is_helper(frame.method())) {
        Some(frame) if frame.method().class() == class && !frame.method().is_constructor() => Author::Initializer,
        other => Author::Other(other.map(frame_place)),
    }
}

/// The JDK method that the user's innermost frame has called, if it is in one.
pub fn jdk_call<'a>(thread: impl Into<CallStack<'a>>) -> Option<Method> {
    visible(thread).map(|frame| frame.method()).take_while(|&method| !is_users(method.class())).last()
}

/// `Class.forName`, with no package.
pub fn short_name(class: &str, member: &str) -> String {
    format!("{}.{member}", class.rsplit('/').next().unwrap_or(class))
}

pub fn cause(thread: ThreadView, class: Class, trigger: Trigger) -> Cause {
    let at = if is_users(class) { user_place(thread) } else { visible(thread).next().map(frame_place) };
    let named = || {
        let frame = thread.frames().next()?;
        bytecode::static_member(&frame.declaration(), frame.bci()?).map(|member| short_name(member.class, member.name))
    };
    let through = || {
        let is_api = |method: &Method| method.class().access().contains(Access::PUBLIC);
        let method = jdk_call(thread).filter(is_api).filter(|_| at.is_some() && is_users(class))?;
        Some(short_name(method.class().name(), method.name()))
    };
    let is_source_launch = || {
        let is_launcher = |frame: Frame| frame.method().class().package() == "com/sun/tools/javac/launcher";
        at.is_none() && thread.frames().any(is_launcher)
    };
    let (trigger, member) = match trigger {
        Trigger::Launch => ("launch", None),
        Trigger::Reflection if is_source_launch() => ("launch", None),
        Trigger::New => ("new", None),
        Trigger::GetStatic => ("getstatic", named()),
        Trigger::PutStatic => ("putstatic", named()),
        Trigger::InvokeStatic => ("invokestatic", named()),
        Trigger::Superclass => ("superclass", None),
        Trigger::Superinterface => ("superinterface", None),
        Trigger::Reflection => ("reflection", through()),
        Trigger::MethodHandle => ("method-handle", through()),
        Trigger::Jni => ("jni", None),
        Trigger::Vm => ("vm", through()),
    };
    Cause { trigger, member, at }
}
