//! The interpreter with no class library above it: the JDK's classes can be loaded, but it is never booted.

mod ahead;
mod bodies;
mod fields;
mod locks;
mod patching;
mod reference_maps;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use minijvm_classpath::Image;
use minijvm_heap::Handle;
use minijvm_loader::{BootClass, Library, Origin};
use minijvm_loader::{
    Class, Definition, Loader, Method, Registry, RegistryConfig, Revision, Transformed, Verification,
};

use crate::code::Code;
use crate::sync::Status;
use crate::*;

type Hook = Rc<dyn Fn(&Thread)>;

thread_local! {
    /// What a test's `static native void hook()` does.
    static HOOK: RefCell<Option<Hook>> = const { RefCell::new(None) };
}

struct NoLibrary;

// SAFETY: the only native takes nothing and gives nothing.
unsafe impl Host for NoLibrary {
    fn bind_native(&self, method: Method) -> Option<NativeFn> {
        fn hook<'t>(thread: &'t Thread, _: Args<'t>) -> Result<Value<'t>> {
            HOOK.with_borrow(Option::clone).expect("the test has set a hook")(thread);
            Ok(Value::Void)
        }
        (method.name() == "hook" && method.descriptor() == "()V").then_some(hook)
    }

    fn intrinsic(&self, _: Method) -> Option<Intrinsic> {
        None
    }

    fn transform(&self, _: &Thread, _: Loader, _: &Definition) -> Option<Transformed> {
        None
    }

    fn check_package_access(&self, _: &Thread, _: Class, _: Class) -> Result<()> {
        Ok(())
    }

    fn initialized_before(&self, _: Class) -> Option<&'static str> {
        None
    }

    fn new_throwable<'t>(&self, _: &'t Thread, class: &str, message: &str, _: Option<Handle>) -> Result<Handle<'t>> {
        panic!("{class}: {message}")
    }

    fn set_thread_status(&self, _: &Thread, _: Handle, _: Status) {}

    fn take_interrupt(&self, _: &Thread, _: bool) -> bool {
        false
    }

    unsafe fn call_jni<'t>(&self, _: &'t Thread, _: Method, _: Args<'t>, _: crate::Kinds) -> Result<Value<'t>> {
        unreachable!("it needs the class library")
    }

    fn load_with<'t>(&self, _: &'t Thread, _: Handle, _: &str) -> Result<Option<Handle<'t>>> {
        unreachable!("it needs the class library")
    }

    fn lock_or_suspend(&self, _: &Thread, _: Handle) -> bool {
        unreachable!("it needs the class library")
    }

    fn notify_suspended(&self, _: Handle) {}

    fn wake_suspended(&self, _: std::sync::Arc<Peer>) {}

    fn out_of_memory_error<'t>(&self, _: &'t Thread) -> Handle<'t> {
        unreachable!("it needs the class library")
    }

    fn stack_overflow_error<'t>(&self, _: &'t Thread) -> Result<Handle<'t>> {
        unreachable!("it needs the class library")
    }

    fn register_finalizer(&self, _: &Thread, _: Handle) -> Result<()> {
        unreachable!("it needs the class library")
    }

    fn link_call_site<'t>(&self, _: &'t Thread, _: Revision, _: u16) -> Result<Linked<'t>> {
        unreachable!("it needs the class library")
    }

    fn link_polymorphic<'t>(&self, _: &'t Thread, _: Revision, _: u16, _: Method) -> Result<Linked<'t>> {
        unreachable!("it needs the class library")
    }

    fn link_constant<'t>(&self, _: &'t Thread, _: Revision, _: u16) -> Result<Value<'t>> {
        unreachable!("it needs the class library")
    }

    fn member_layout(&self, _: &Thread) -> Result<MemberLayout> {
        unreachable!("it needs the class library")
    }
}

struct ImageOnly(Image);

impl Library for ImageOnly {
    fn find(&self, name: &str, _: Option<&str>) -> std::result::Result<Option<BootClass>, String> {
        Ok(self.0.class(name).unwrap().map(|(module, bytes)| (bytes, Origin::Image(module))))
    }

    fn is_own_source(&self, _: &str) -> bool {
        false
    }

    fn has_modules(&self) -> bool {
        true
    }

    fn hides_method(&self, _: &str, _: &str) -> bool {
        false
    }

    fn spelling<'n>(&self, name: &'n str) -> &'n str {
        name
    }
}

static RUNTIME: LazyLock<&Runtime> = LazyLock::new(|| {
    let jdk = minijvm_testkit::default_jdk();
    let registry = Registry::new(RegistryConfig {
        library: Box::leak(Box::new(ImageOnly(Image::open(jdk.home.join("lib/modules")).unwrap()))),
        injected: &[],
        verification: Verification::Remote,
        newest_version: jdk.version as u16 + 44,
        preview: false,
        unrestricted_contended: false,
        detailed_field_errors: false,
        verbose: false.into(),
    });
    let config = RuntimeConfig { registry, heap: Default::default(), prober: None, code_stress: 0, optimizer: None };
    let runtime = Runtime::start(config, &NoLibrary, None).unwrap();
    runtime.load_first_classes(&attach_to(runtime)).unwrap();
    runtime
});

fn attach_to(runtime: &'static Runtime) -> Attached {
    Unattached::new(runtime, 1 << 20).unwrap().attach()
}

fn attach() -> Attached {
    attach_to(&RUNTIME)
}

/// Compiles and initializes a class with this name and these members. Each test names its own.
fn define(thread: &Thread, name: &str, members: &str) -> Class {
    let compile = || {
        std::fs::read(minijvm_testkit::compile(&format!("class {name} {{ {members} }}")).join(format!("{name}.class")))
    };
    let bytes = thread.mutator().blocked(compile).unwrap().into();
    let class = thread.registry().boot().define(thread, Definition { bytes, ..Definition::default() }).unwrap();
    thread.initialize(class, Trigger::Vm).unwrap();
    class
}

/// Runs `run`, and gives what `hook` said each time that Java called it.
fn hooked<T: 'static>(hook: impl Fn(&Thread) -> T + 'static, run: impl FnOnce()) -> Vec<T> {
    let results = Rc::new(RefCell::new(Vec::new()));
    let collected = results.clone();
    HOOK.set(Some(Rc::new(move |thread| collected.borrow_mut().push(hook(thread)))));
    run();
    results.take()
}

fn method(class: Class, name: &str) -> Method {
    class.methods().find(|method| method.name() == name).unwrap()
}

fn translated(thread: &Thread, method: Method) -> Code {
    translate::plain_translation(thread.mutator(), method).unwrap()
}
