//! A program written against the embedding API of the first release. It is never brought up to date: if it stops
//! compiling or passing, the API has broken its promise.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use minijvm_jdk::{
    AssertionRule, AssertionScope, Assertions, BootError, CallError, DiscoveryError, Initialization, JavaValue, Jdk,
    Launch, Options, Stage, Verification, Vm,
};

/// Sets every field.
fn options(class_path: PathBuf) -> Options {
    let mut assertions = Assertions::default();
    (assertions.user, assertions.system) = (false, false);
    assertions.rules = vec![
        AssertionRule { scope: AssertionScope::Package("other".into()), enabled: false },
        AssertionRule { scope: AssertionScope::Class("Main".into()), enabled: true },
    ];
    let mut options = Options::default();
    options.java_home = Some(minijvm_testkit::default_jdk().home.clone());
    (options.class_path, options.boot_class_path) = (vec![class_path], Vec::<PathBuf>::new());
    options.properties.push(("greeting".into(), "hello from Rust".into()));
    (options.max_heap, options.initial_heap) = (Some(64_usize << 20), Some(8_usize << 20));
    options.max_heap_percentage = Some(10.0_f64);
    (options.stack_size, options.max_trace_depth) = (Some(1_usize << 20), Some(10_usize));
    options.processors = NonZero::<u16>::new(3);
    (options.exit_on_out_of_memory, options.no_explicit_gc) = (false, true);
    (options.no_finalization, options.no_null_messages) = (false, true);
    options.assertions = assertions;
    options.verification = Verification::Remote;
    (options.enable_preview, options.verbose_class, options.verbose_gc) = (false, false, false);
    (options.gc_stress, options.gc_verify) = (0_u32, false);
    options.vm_arguments = vec![String::from("-Dgreeting")];
    options
}

const MAIN: &str = r#"public class Main {
    static String show(boolean z, byte b, char c, short s, int i, long j, float f, double d, byte[] bytes) {
        return z + " " + b + c + s + " " + i + " " + j + " " + f + " " + d + " " + bytes.length;
    }
    public static void main(String[] arguments) {
        assert Runtime.getRuntime().availableProcessors() != 3 : arguments[0];
    }
}"#;

#[test]
fn its_example_and_every_call_still_work() {
    let (log, events) = mpsc::channel();
    let listener = move |event: &Initialization| {
        if event.class == "java.time.Year" {
            log.send((event.stage, event.in_jdk)).unwrap();
        }
    };
    let vm = Vm::boot_with_listener(options(minijvm_testkit::compile(MAIN)), listener).unwrap();

    // The calls of its example.
    let key = JavaValue::String("greeting".into());
    let greeting = vm.call_static("java.lang.System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", &[key]);
    assert_eq!(greeting, Ok(JavaValue::String("hello from Rust".into())));
    for (year, is_leap) in [(1900, false), (2000, true)] {
        let answer = vm.call_static("java.time.Year", "isLeap", "(J)Z", &[JavaValue::Long(year)]);
        assert_eq!(answer, Ok(JavaValue::Boolean(is_leap)));
    }
    assert_eq!(Vec::from_iter(events.try_iter()), [(Stage::Started, true), (Stage::Done, true)]);
    let divide = |divisor| vm.call_static("java.lang.Math", "floorDiv", "(II)I", &[JavaValue::Int(1), divisor]);
    let thrown =
        CallError::Exception { class: "java.lang.ArithmeticException".into(), message: Some("/ by zero".into()) };
    assert_eq!(divide(JavaValue::Int(0)), Err(thrown));
    assert_eq!(divide(JavaValue::Null), Err(CallError::Mismatch("cannot pass Null as int".into())));

    use JavaValue::{Boolean, Byte, Bytes, Char, Double, Float, Int, Long, Short, Void};
    let values = [Boolean(true), Byte(1), Char(45), Short(2), Int(3), Long(4), Float(5.0), Double(6.0), Bytes(vec![0])];
    let shown = vm.call_static("Main", "show", "(ZBCSIJFD[B)Ljava/lang/String;", &values);
    assert_eq!(shown, Ok(JavaValue::String("true 1-2 3 4 5.0 6.0 1".into())));
    assert_eq!(vm.call_static("java.lang.Thread", "yield", "()V", &[]), Ok(Void));

    assert!(matches!(Vm::boot(Options::default()), Err(BootError::AlreadyBooted)));
    assert_eq!(vm.run_main(&Launch::Class("Main".into()), &["this failure is expected".into()]), 1);
}

#[test]
fn a_jdk_is_still_found_and_described() {
    let installed = minijvm_testkit::default_jdk();
    let jdk = Jdk::find(Some(&installed.home)).unwrap();
    assert_eq!((jdk.version, u32::from(jdk.class_file_version())), (installed.version, installed.version + 44));
    assert!(jdk.full_version.starts_with(&jdk.version.to_string()) && jdk.image().starts_with(&jdk.home));
    let error = Jdk::find(Some(Path::new("/"))).unwrap_err();
    assert!(matches!(error, DiscoveryError::NotAJdk { home: _, origin: _, file: _, source: _ }), "{error}");
}

/// The rest of what a program could name. It is enough that this compiles.
#[allow(dead_code)]
fn other_variants(error: BootError) -> impl Sized {
    let text: String = match error {
        BootError::Setup(text) | BootError::Exception(text) => text,
        BootError::Discovery(DiscoveryError::Unsupported { home: _, origin: _, version }) => version,
        BootError::Discovery(DiscoveryError::NotFound) | BootError::Modules => String::new(),
        other => other.to_string(),
    };
    let launches = [Launch::Jar(PathBuf::new()), Launch::Source(PathBuf::new()), Launch::Module(text)];
    (launches, Verification::None, Verification::All, Stage::Failed)
}
