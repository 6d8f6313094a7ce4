//! What each supported JDK asks of its VM. Other code asks for a capability, and never compares a version.
//!
//! A native method that only some JDKs have needs no row here: its name and descriptor tell it apart.

/// The table's columns: the feature releases that minijvm runs on.
const RELEASES: [u32; 3] = [17, 21, 25];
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

/// The supported releases for a message, as in "17, 21 or 25".
pub(crate) fn supported_releases() -> String {
    let [older @ .., newest] = RELEASES.map(|release| release.to_string());
    format!("{} or {newest}", older.join(", "))
}

const JAVAC_MAIN: &str = "jdk.compiler/com.sun.tools.javac.launcher.Main";
const SOURCE_LAUNCHER: &str = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher";

capabilities! {
    // Boot and launch

    /// The module and class that run a source file.
    source_launcher: &'static str = [JAVAC_MAIN, JAVAC_MAIN, SOURCE_LAUNCHER];
    /// What its boot and some of its libraries first run. See `ahead`.
    forecasts: &'static str = [include_str!("ahead/17.txt"), include_str!("ahead/21.txt"), include_str!("ahead/25.txt")];
    /// A `DirectByteBuffer` over native memory takes its capacity as a `long`.
    long_buffer_capacity: bool = [false, true, true];

    // Linking and JNI

    /// A `NoSuchFieldError` names the field's class and type.
    detailed_field_errors: bool = [false, true, true];
    /// A security manager can be installed, and is asked about the package of each class that code names.
    security_manager: bool = [true, true, false];
    /// The newest version of JNI, as `GetVersion` has it in its upper half.
    jni_version: i32 = [10, 21, 24];
    /// `ClassLoader.findNative` takes the class and the Java name of the method as well.
    find_native_takes_class: bool = [false, false, true];

    // Threads

    /// A thread's status, priority, stack size and daemon flag are in `Thread.FieldHolder`.
    thread_field_holder: bool = [false, true, true];
    /// A `ThreadGroup` lists its threads, so one that the VM makes must be added.
    groups_list_threads: bool = [true, false, false];
    /// Where the counter of thread ids starts, above the main thread's fixed id. JDK 17 keeps its own counter.
    first_free_thread_id: i64 = [2, 2, 4];

    // Reflection

    /// Reflection is built on method handles, and uses them once `MethodHandleNatives` is initialized.
    reflection_uses_method_handles: bool = [false, true, true];
    /// `Method.invoke` initializes the class that declares an instance method too, which shows for an interface.
    invoke_initializes_declaring_class: bool = [true, false, false];
    /// The message for a wrong number of arguments gives both numbers.
    argument_count_in_message: bool = [false, true, true];
    /// The message for a wrong receiver names both classes.
    receiver_class_in_message: bool = [false, false, true];
    /// `Class` declares a field for its protection domain, and doesn't leave that to the VM.
    protection_domain_field: bool = [false, false, true];

    // StackWalker

    /// Every frame is a `ClassFrameInfo`, and not a `Class` or a holder of a `MemberName`.
    class_frame_info: bool = [false, false, true];
    /// The size of a batch counts the buffer's reserved elements as well as the frames.
    batch_size_includes_reserved: bool = [false, false, true];

    // Arithmetic

    /// HotSpot has routines of its own for `Math.cbrt` and `tanh`, so they need not give the bits of `StrictMath`.
    own_cbrt_and_tanh: bool = [false, false, true];

    // Call sites

    /// `linkCallSite` and `linkDynamicConstant` take the index of the constant pool entry.
    linking_takes_pool_index: bool = [true, false, false];
    /// `SwitchBootstraps.typeSwitch` is no longer a preview.
    pattern_switches: bool = [false, true, true];
    /// The name of a lambda's class ends in a serial number.
    numbered_lambda_classes: bool = [true, false, false];
    /// A lambda's bridge methods have `ACC_BRIDGE`.
    marked_lambda_bridges: bool = [false, false, true];
    /// A record's `toString` converts its components with `Objects.toString`, which shows in stack traces.
    records_call_objects_to_string: bool = [true, false, false];
}
