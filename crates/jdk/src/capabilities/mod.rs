//! What each supported JDK asks of its VM. Other code asks for a capability, and never compares a version.
//!
//! A native method that only some JDKs have needs no row here: its name and descriptor tell it apart.

mod old_library;
mod old_messages;
mod wording;

use old_library::*;
use old_messages::{MESSAGES_BEFORE_MODULES, MESSAGES_BEFORE_RECORDS, Rewordings};

/// The table's columns: the feature releases that minijvm runs on.
const RELEASES: [u32; 5] = [8, 11, 17, 21, 25];
pub(crate) const NEWEST_RELEASE: u32 = RELEASES[RELEASES.len() - 1];

macro_rules! capabilities {
    ($($(#[$meaning:meta])* $name:ident: $type:ty = $row:expr;)*) => {
        /// One column of the table.
        pub(crate) struct Capabilities {
            $($(#[$meaning])* pub(crate) $name: $type,)*
        }

        impl Capabilities {
            /// `None` if the release is not supported.
            pub(crate) fn of(release: u32) -> Option<Capabilities> {
                let column = RELEASES.iter().position(|&supported| supported == release)?;
                Some(Capabilities { $($name: cell($row, column),)* })
            }
        }
    };
}

/// The array's type makes a row with a missing cell a compile error.
fn cell<T: Copy>(row: [T; RELEASES.len()], column: usize) -> T {
    row[column]
}

impl Capabilities {
    /// This JDK's name for the internal class or annotation that is called `name` today.
    pub(crate) fn spelling<'n>(&self, name: &'n str) -> &'n str {
        self.renames.iter().find(|&&(current, _)| current == name).map_or(name, |&(_, own)| own)
    }

    /// The reverse of [`Capabilities::spelling`].
    pub(crate) fn current_name<'n>(&self, name: &'n str) -> &'n str {
        self.renames.iter().find(|&&(_, own)| own == name).map_or(name, |&(current, _)| current)
    }

    /// A descriptor with each class as this JDK spells it.
    pub(crate) fn spelled_descriptor(&self, descriptor: &str) -> String {
        let respell =
            |text: String, (current, own): &(&str, &str)| text.replace(&format!("L{current};"), &format!("L{own};"));
        self.renames.iter().filter(|(current, _)| descriptor.contains(current)).fold(descriptor.into(), respell)
    }
}

/// The supported releases for a message, as in "8, 11, 17, 21 or 25".
pub(crate) fn supported_releases() -> String {
    let [older @ .., newest] = RELEASES.map(|release| release.to_string());
    format!("{} or {newest}", older.join(", "))
}

const JAVAC_MAIN: Option<&str> = Some("jdk.compiler/com.sun.tools.javac.launcher.Main");
const SOURCE_LAUNCHER: Option<&str> = Some("jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher");

capabilities! {
    // The shape of the class library

    /// Its classes are in modules, in an image, and it starts in three phases. Otherwise they are in jars.
    modules: bool = [false, true, true, true, true];
    /// A string that can be Latin-1 is, in a `byte[]`. Otherwise each has a `char[]`.
    compact_strings: bool = [false, true, true, true, true];
    /// The internal classes that the VM knows by a later name.
    renames: Renames = [NAMES_BEFORE_MODULES, NAMES_BEFORE_HIDDEN_CLASSES, &[], &[], &[]];
    /// Fields that the VM uses and this library lacks. The VM adds them, hidden from reflection.
    missing_fields: &'static [Fields] =
        [&[FIELDS_SINCE_MODULES, FIELDS_SINCE_HIDDEN_CLASSES], &[FIELDS_SINCE_HIDDEN_CLASSES], &[], &[], &[]];
    /// The messages of the VM's exceptions that its HotSpot words differently.
    rewordings: &'static [Rewordings] =
        [&[MESSAGES_BEFORE_MODULES, MESSAGES_BEFORE_RECORDS], &[MESSAGES_BEFORE_RECORDS], &[], &[], &[]];
    /// The bootstrap loader defines the ciphers, and not the extension loader.
    ciphers_in_base: bool = [false, true, true, true, true];
    /// `Inflater` leaves all its state to the natives, and reads buffers. Otherwise the JDK's own zlib serves it.
    stateless_inflater: bool = [false, true, true, true, true];
    /// The Reference Handler asks the VM for cleared references, and doesn't wait for them in a static field.
    asks_for_pending_references: bool = [false, true, true, true, true];

    // Boot and launch

    /// The property `java.vm.specification.version`.
    specification_version: &'static str = ["1.8", "11", "17", "21", "25"];
    /// `Unsafe` reads the machine's sizes from `UnsafeConstants`, and not from natives.
    unsafe_constants: bool = [false, false, true, true, true];
    /// `--illegal-access` still decides whether the class path may reflect on the JDK.
    illegal_access_option: bool = [false, true, false, false, false];
    /// The module and class that run a source file.
    source_launcher: Option<&'static str> = [None, JAVAC_MAIN, JAVAC_MAIN, JAVAC_MAIN, SOURCE_LAUNCHER];
    /// What its boot and some of its libraries first run. See `ahead`.
    forecasts: &'static str =
        ["", "", include_str!("../ahead/17.txt"), include_str!("../ahead/21.txt"), include_str!("../ahead/25.txt")];
    /// A `DirectByteBuffer` over native memory takes its capacity as a `long`.
    long_buffer_capacity: bool = [false, false, false, true, true];
    /// Its tools expect the words `return code:` before the result of loading an agent.
    labels_agent_result: bool = [false, true, true, true, true];

    // Linking and JNI

    /// A `NoSuchFieldError` names the field's class and type.
    detailed_field_errors: bool = [false, false, false, true, true];
    /// The error for a class that failed to initialize earlier has an account of that failure as its cause.
    recalls_failed_initializers: bool = [false, false, true, true, true];
    /// A security manager can be installed, and is asked about the package of each class that code names.
    security_manager: bool = [true, true, true, true, false];
    /// The newest version of JNI, as `GetVersion` has it.
    jni_version: i32 = [0x1_0008, 10 << 16, 10 << 16, 21 << 16, 24 << 16];
    /// `ClassLoader.findNative` takes the class and the Java name of the method as well.
    find_native_takes_class: bool = [false, false, false, false, true];
    /// `JVM_LoadLibrary` is told whether a failure should throw. Otherwise it always does.
    library_failure_flag: bool = [false, true, true, true, true];

    // Threads

    /// `Thread.interrupt` sets the thread's flag itself, and doesn't leave that to the VM.
    sets_interrupt_flag: bool = [false, false, true, true, true];
    /// A thread's status, priority, stack size and daemon flag are in `Thread.FieldHolder`.
    thread_field_holder: bool = [false, false, false, true, true];
    /// A `ThreadGroup` lists its threads, so one that the VM makes must be added.
    groups_list_threads: bool = [true, true, true, false, false];
    /// Where the counter of thread ids starts, above the main thread's fixed id. JDK 17 keeps its own counter.
    first_free_thread_id: i64 = [2, 2, 2, 2, 4];
    /// A virtual thread may leave its carrier while it holds a monitor or waits for one.
    monitors_unmount: bool = [false, false, false, false, true];

    // Reflection

    /// Reflection is built on method handles, and uses them once `MethodHandleNatives` is initialized.
    reflection_uses_method_handles: bool = [false, false, false, true, true];
    /// `Method.invoke` initializes the class that declares an instance method too, which shows for an interface.
    invoke_initializes_declaring_class: bool = [true, true, true, false, false];
    /// The message for a wrong number of arguments gives both numbers.
    argument_count_in_message: bool = [false, false, false, true, true];
    /// The message for a wrong receiver names both classes.
    receiver_class_in_message: bool = [false, false, false, false, true];
    /// Reflection shows the field `Throwable.backtrace`.
    shows_backtrace: bool = [false, true, true, true, true];
    /// `Class` declares a field for its protection domain, and doesn't leave that to the VM.
    protection_domain_field: bool = [false, false, false, false, true];

    // StackWalker

    /// Every frame is a `ClassFrameInfo`, and not a `Class` or a holder of a `MemberName`.
    class_frame_info: bool = [false, false, false, false, true];
    /// The size of a batch counts the buffer's reserved elements as well as the frames.
    batch_size_includes_reserved: bool = [false, false, false, false, true];

    // Arithmetic

    /// HotSpot has routines of its own for `Math.cbrt` and `tanh`, so they need not give the bits of `StrictMath`.
    own_cbrt_and_tanh: bool = [false, false, false, false, true];

    // Call sites

    /// `StringConcatHelper` has the methods through which a concatenation calls `toString`.
    concat_helpers: bool = [false, false, true, true, true];
    /// `linkCallSite` and `linkDynamicConstant` take the index of the constant pool entry.
    linking_takes_pool_index: bool = [false, true, true, false, false];
    /// `SwitchBootstraps.typeSwitch` is no longer a preview.
    pattern_switches: bool = [false, false, false, true, true];
    /// The name of a lambda's class ends in a serial number.
    numbered_lambda_classes: bool = [true, true, true, false, false];
    /// A lambda's bridge methods have `ACC_BRIDGE`.
    marked_lambda_bridges: bool = [false, false, false, false, true];
    /// A record's `toString` converts its components with `Objects.toString`, which shows in stack traces.
    records_call_objects_to_string: bool = [true, true, true, false, false];
}
