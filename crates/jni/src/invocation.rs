//! The invocation interface (`JavaVM`), through which threads that C started attach to the running VM.
//!
//! Exit handlers and destructors call it after the VM has ended, so each function has an answer for that time too.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use minijvm_interpreter::{Attached, Thread};

use crate::env::Env;
use crate::library;
use crate::modified_utf8::Text;
use crate::reference::Object;
use crate::table::Table;
use crate::types::{JNI_ERR, JNI_OK};

const JNI_EDETACHED: i32 = -2;
const JNI_EVERSION: i32 = -3;
const JNI_EEXIST: i32 = -5;

const VERSION_1_1: i32 = 0x1_0001;
const VERSION_1_2: i32 = 0x1_0002;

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
    /// Whether this thread runs the process's exit handlers for `System.exit`.
    static IS_HALTING: Cell<bool> = const { Cell::new(false) };
}

static HALTED: AtomicBool = AtomicBool::new(false);
static DESTROYED: OnceLock<()> = OnceLock::new();

/// The calling thread is about to end the process, with the VM still in it.
pub fn announce_halt() {
    IS_HALTING.set(true);
    HALTED.store(true, Relaxed);
}

/// The program has come to its own end, and there is no VM any more.
pub fn announce_destroyed() {
    DESTROYED.get_or_init(|| ());
}

/// Whether the calling thread may still use the VM. Any but the halting one will stop for good if it does so late.
fn is_open() -> bool {
    DESTROYED.get().is_none() && !IS_HALTING.get()
}

/// Whether there is a VM. A program that embeds one can load libraries before it boots.
fn exists() -> bool {
    crate::LIBRARY.get().is_some() && DESTROYED.get().is_none()
}

/// Whether `version` is a JNI version that the class library knows.
pub fn is_supported_version(version: i32) -> bool {
    let known = matches!((version >> 16, version & 0xffff), (1, 1 | 2 | 4 | 6 | 8) | (9 | 10 | 19..=21 | 24, 0));
    known && version <= library().jni_version()
}

/// Version 1.1 had other structures of arguments.
fn has_current_arguments(version: i32) -> bool {
    version != VERSION_1_1 && is_supported_version(version)
}

pub(crate) extern "C" fn get_java_vm(_: &Env, vm: &mut *const JavaVm) -> i32 {
    *vm = &JAVA_VM;
    JNI_OK
}

#[unsafe(no_mangle)]
extern "C" fn JNI_GetCreatedJavaVMs(vms: Option<&mut *const JavaVm>, capacity: i32, count: Option<&mut i32>) -> i32 {
    if let Some(first) = vms.filter(|_| exists() && capacity > 0) {
        *first = &JAVA_VM;
    }
    if let Some(count) = count {
        *count = exists().into();
    }
    JNI_OK
}

/// A process can have one VM, once, and C is never what makes it.
#[unsafe(no_mangle)]
extern "C" fn JNI_CreateJavaVM() -> i32 {
    if exists() { JNI_EEXIST } else { JNI_ERR }
}

/// # Safety
/// `version` is the first member of a `JavaVMInitArgs`, or of version 1.1's `JDK1_1InitArgs`.
#[unsafe(no_mangle)]
unsafe extern "C" fn JNI_GetDefaultJavaVMInitArgs(version: *mut i32) -> i32 {
    /// Where `JDK1_1InitArgs` has `javaStackSize`.
    const STACK_SIZE_OFFSET: usize = 24;
    let Some(library) = crate::LIBRARY.get() else { return JNI_ERR };
    // SAFETY: the caller's promise.
    unsafe {
        let asked = version.read();
        if asked == VERSION_1_1 {
            version.write(VERSION_1_2);
            version.byte_add(STACK_SIZE_OFFSET).write(library.default_stack_size().try_into().unwrap_or(i32::MAX));
        }
        if has_current_arguments(asked) { JNI_OK } else { JNI_ERR }
    }
}

/// The main thread shuts the VM down once only daemons are left, so another has only to leave and wait for that.
extern "C" fn destroy(vm: &JavaVm) -> i32 {
    let status = detach(vm);
    if status == JNI_OK {
        DESTROYED.wait();
    }
    status
}

extern "C" fn get_env(_: &JavaVm, env: &mut *const Env, version: i32) -> i32 {
    *env = std::ptr::null();
    // SAFETY: no object is touched, and the thread cannot detach meanwhile.
    match unsafe { Thread::current() }.filter(|_| is_open()) {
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
    if !is_open() {
        return JNI_ERR;
    }
    // SAFETY: as in `get_env`.
    if let Some(thread) = unsafe { Thread::current() } {
        *env = Env::of(thread);
        return JNI_OK;
    }
    let arguments = arguments.filter(|arguments| has_current_arguments(arguments.version));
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
    if !is_open() {
        return JNI_ERR;
    }
    // SAFETY: `in_vm` leaves native code, and this borrow is not used once the thread is detached.
    let Some(thread) = (unsafe { Thread::current() }) else { return JNI_OK };
    // A thread with Java frames cannot detach. After a halt it would stop for good, while a destructor may wait for it.
    if HALTED.load(Relaxed) || Env::of(thread).in_vm(|thread| thread.frames().next().is_some()) {
        return JNI_ERR;
    }
    let Some(thread) = ATTACHED.take().map(ManuallyDrop::into_inner) else { return JNI_ERR };
    thread.mutator().leave_native();
    Env::of(&thread).reset();
    library().detach_thread(thread);
    JNI_OK
}
