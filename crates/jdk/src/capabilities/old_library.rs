//! The VM is written for today's class library. These tables fit an older one to it.

/// Today's name of an internal class or annotation, and an older library's name for it.
pub(super) type Renames = &'static [(&'static str, &'static str)];

/// Class, name and descriptor.
pub(super) type Fields = &'static [(&'static str, &'static str, &'static str)];

pub(super) const NAMES_BEFORE_HIDDEN_CLASSES: Renames = &[
    ("Ljdk/internal/vm/annotation/Hidden;", "Ljava/lang/invoke/LambdaForm$Hidden;"),
    ("jdk/internal/loader/NativeLibraries", "java/lang/ClassLoader$NativeLibrary"),
];

pub(super) const NAMES_BEFORE_MODULES: Renames = &[
    ("Ljdk/internal/reflect/CallerSensitive;", "Lsun/reflect/CallerSensitive;"),
    ("Ljdk/internal/vm/annotation/Contended;", "Lsun/misc/Contended;"),
    ("Ljdk/internal/vm/annotation/DontInline;", "Ljava/lang/invoke/DontInline;"),
    ("Ljdk/internal/vm/annotation/ForceInline;", "Ljava/lang/invoke/ForceInline;"),
    ("Ljdk/internal/vm/annotation/Hidden;", "Ljava/lang/invoke/LambdaForm$Hidden;"),
    ("Ljdk/internal/vm/annotation/Stable;", "Ljava/lang/invoke/Stable;"),
    ("com/sun/management/internal/DiagnosticCommandArgumentInfo", "sun/management/DiagnosticCommandArgumentInfo"),
    ("com/sun/management/internal/DiagnosticCommandImpl", "sun/management/DiagnosticCommandImpl"),
    ("com/sun/management/internal/DiagnosticCommandInfo", "sun/management/DiagnosticCommandInfo"),
    ("com/sun/management/internal/Flag", "sun/management/Flag"),
    ("com/sun/management/internal/GarbageCollectorExtImpl", "sun/management/GarbageCollectorImpl"),
    ("com/sun/management/internal/GcInfoBuilder", "sun/management/GcInfoBuilder"),
    ("com/sun/management/internal/HotSpotDiagnostic", "sun/management/HotSpotDiagnostic"),
    ("jdk/internal/loader/ClassLoaders$AppClassLoader", "sun/misc/Launcher$AppClassLoader"),
    ("jdk/internal/loader/ClassLoaders$PlatformClassLoader", "sun/misc/Launcher$ExtClassLoader"),
    ("jdk/internal/loader/NativeLibraries", "java/lang/ClassLoader$NativeLibrary"),
    ("jdk/internal/misc/Signal", "sun/misc/Signal"),
    ("jdk/internal/misc/Unsafe", "sun/misc/Unsafe"),
    ("jdk/internal/misc/VM", "sun/misc/VM"),
    ("jdk/internal/perf/Perf", "sun/misc/Perf"),
    ("jdk/internal/reflect/ConstantPool", "sun/reflect/ConstantPool"),
    ("jdk/internal/reflect/DelegatingClassLoader", "sun/reflect/DelegatingClassLoader"),
    ("jdk/internal/reflect/MagicAccessorImpl", "sun/reflect/MagicAccessorImpl"),
    ("jdk/internal/reflect/MethodAccessorImpl", "sun/reflect/MethodAccessorImpl"),
    ("jdk/internal/reflect/NativeConstructorAccessorImpl", "sun/reflect/NativeConstructorAccessorImpl"),
    ("jdk/internal/reflect/NativeMethodAccessorImpl", "sun/reflect/NativeMethodAccessorImpl"),
    ("jdk/internal/reflect/Reflection", "sun/reflect/Reflection"),
    ("jdk/internal/vm/VMSupport", "sun/misc/VMSupport"),
];

const OBJECT: &str = "Ljava/lang/Object;";

pub(super) const FIELDS_SINCE_HIDDEN_CLASSES: Fields = &[
    ("java/lang/Class", "classData", OBJECT),
    ("java/lang/Thread", "interrupted", "Z"),
    ("java/lang/reflect/Field", "trustedFinal", "Z"),
    ("java/nio/Buffer", "segment", OBJECT),
];

pub(super) const FIELDS_SINCE_MODULES: Fields = &[
    ("java/lang/Class", "componentType", OBJECT),
    ("java/lang/Class", "module", OBJECT),
    ("java/lang/ClassLoader", "name", OBJECT),
    ("java/lang/ClassLoader", "nameAndId", OBJECT),
    ("java/lang/ClassLoader", "unnamedModule", OBJECT),
    ("java/lang/Throwable", "depth", "I"),
];
