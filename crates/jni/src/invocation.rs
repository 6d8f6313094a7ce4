//! The invocation interface (`JavaVM`), through which threads that C started attach to the running VM.

use std::cell::Cell;
use std::io::{self, Write};
use std::mem::ManuallyDrop;

use minijvm_interpreter::{Attached, Thread};

use crate::env::Env;
use crate::library;
use crate::modified_utf8::Text;
use crate::reference::Object;
use crate::table::Table;
use crate::types::{JNI_ERR, JNI_OK};

const JNI_EDETACHED: i32 = -2;
const JNI_EVERSION: i32 = -3;

/// What a `JavaVM *` points at.
#[repr(transparent)]
pub(crate) struct JavaVm(&'static Table<8>);

static JAVA_VM: JavaVm = JavaVm(&Table([
    std::ptr::null(),
    std::ptr::null(),
    std::ptr::null(),
    destroy as *const (),
    attach::<false> as *const (),
    detach as *const (),
    get_env as *const (),
    attach::<true> as *const (),
]));

thread_local! {
    /// Owns the thread that `attach` made. It has no destructor, so that C can still detach from a thread destructor.
    static ATTACHED: Cell<Option<ManuallyDrop<Attached>>> = const { Cell::new(None) };
}

/// Whether `version` is a JNI version that the class library knows.
pub fn is_supported_version(version: i32) -> bool {
    let known = matches!((version >> 16, version & 0xffff), (1, 1 | 2 | 4 | 6 | 8) | (9 | 10 | 19..=21 | 24, 0));
    known && version <= library().jni_version()
}

pub(crate) extern "C" fn get_java_vm(_: &Env, vm: &mut *const JavaVm) -> i32 {
    *vm = &JAVA_VM;
    JNI_OK
}

#[unsafe(no_mangle)]
extern "C" fn JNI_GetCreatedJavaVMs(vms: Option<&mut *const JavaVm>, capacity: i32, count: Option<&mut i32>) -> i32 {
    if let Some(first) = vms.filter(|_| capacity > 0) {
        *first = &JAVA_VM;
    }
    if let Some(count) = count {
        *count = 1;
    }
    JNI_OK
}

/// Only the program that made a VM may destroy it, and that is never C.
extern "C" fn destroy(_: &JavaVm) -> i32 {
    _ = writeln!(io::stderr(), "minijvm: DestroyJavaVM is not supported");
    JNI_ERR
}

extern "C" fn get_env(_: &JavaVm, env: &mut *const Env, version: i32) -> i32 {
    *env = std::ptr::null();
    // SAFETY: no object is touched, and the thread cannot detach meanwhile.
    match unsafe { Thread::current() } {
        None => JNI_EDETACHED,
        Some(_) if !is_supported_version(version) => JNI_EVERSION,
        Some(thread) => {
            *env = Env::of(thread);
            JNI_OK
        }
    }
}

/// `JavaVMAttachArgs`
#[repr(C)]
struct AttachArguments {
    version: i32,
    name: Text,
    group: Object,
}

extern "C" fn attach<const DAEMON: bool>(_: &JavaVm, env: &mut *const Env, arguments: Option<&AttachArguments>) -> i32 {
    // SAFETY: as in `get_env`.
    if let Some(thread) = unsafe { Thread::current() } {
        *env = Env::of(thread);
        return JNI_OK;
    }
    let arguments = arguments.filter(|arguments| is_supported_version(arguments.version));
    let name = arguments.and_then(|arguments| arguments.name.decoded());
    let group = arguments.map(|arguments| arguments.group).unwrap_or_default();
    let Some(thread) = library().attach_thread(name.as_deref(), &|thread| group.get(thread), DAEMON) else {
        return JNI_ERR;
    };
    *env = Env::of(&thread);
    // SAFETY: the thread goes back to C.
    unsafe { thread.mutator().enter_native() };
    ATTACHED.set(Some(ManuallyDrop::new(thread)));
    JNI_OK
}

extern "C" fn detach(_: &JavaVm) -> i32 {
    // SAFETY: `in_vm` leaves native code, and this borrow is not used once the thread is detached.
    let Some(thread) = (unsafe { Thread::current() }) else { return JNI_OK };
    // A thread with Java frames cannot detach.
    if Env::of(thread).in_vm(|thread| thread.frames().next().is_some()) {
        return JNI_ERR;
    }
    let Some(thread) = ATTACHED.take().map(ManuallyDrop::into_inner) else { return JNI_ERR };
    thread.mutator().leave_native();
    Env::of(&thread).reset();
    library().detach_thread(thread);
    JNI_OK
}
