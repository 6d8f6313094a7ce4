//! Messages that an older HotSpot words differently. `wording` explains the patterns.

/// An exception in `java.lang` with today's message, and then the older one. The first row that matches counts.
pub(super) type Rewordings = &'static [(Wording, Wording)];

type Wording = (&'static str, &'static str);

const ABSTRACT: &str = "AbstractMethodError";
const ACCESS: &str = "IllegalAccessError";
const CAST: &str = "ClassCastException";
const CHANGE: &str = "IncompatibleClassChangeError";
const INDEX: &str = "ArrayIndexOutOfBoundsException";
const MONITOR: &str = "IllegalMonitorStateException";
const NO_METHOD: &str = "NoSuchMethodError";
const VERIFY: &str = "VerifyError";

#[rustfmt::skip]
pub(super) const MESSAGES_BEFORE_RECORDS: Rewordings = &[
    ((MONITOR, "current thread is not owner"),
     (MONITOR, "")),
    ((CHANGE, "class {} cannot inherit from final class {}"),
     (VERIFY, "Cannot inherit from final class")),
    ((CHANGE, "class {} overrides final method {}"),
     (VERIFY, "class {0} overrides final method {1}")),
    // These are JNI's.
    ((NO_METHOD, "static L{};.{}({}"),
     (NO_METHOD, "{1}")),
    ((NO_METHOD, "L{};.{}({}"),
     (NO_METHOD, "{1}")),
    ((NO_METHOD, "[{}.{}({}"),
     (NO_METHOD, "{1}")),
    (("NoSuchFieldError", "{} {}"),
     ("NoSuchFieldError", "{0.}")),
];

#[rustfmt::skip]
pub(super) const MESSAGES_BEFORE_MODULES: Rewordings = &[
    ((INDEX, "Index {} out of bounds for length {}"),
     (INDEX, "{0}")),
    ((INDEX, "Array region {}"),
     (INDEX, "")),
    ((INDEX, "arraycopy: {}"),
     (INDEX, "")),
    (("ArrayStoreException", "arraycopy: {}"),
     ("ArrayStoreException", "")),
    (("ArrayStoreException", "type mismatch: {}"),
     ("ArrayStoreException", "")),
    (("NegativeArraySizeException", "{}"),
     ("NegativeArraySizeException", "")),
    (("IllegalArgumentException", "Argument is not an array of {}"),
     ("IllegalArgumentException", "Argument is not an array")),
    ((CAST, "class {} cannot be cast to class {} ({})"),
     (CAST, "{0} cannot be cast to {1}")),

    ((NO_METHOD, "'{} {}({})'"),
     (NO_METHOD, "{1}({2;}){0;}")),
    ((NO_METHOD, "{}: method '{} {}({})' not found"),
     (NO_METHOD, "{0}: method {2}({3;}){1;} not found")),
    (("UnsatisfiedLinkError", "'{} {}({})'"),
     ("UnsatisfiedLinkError", "{1}({2;}){0;}")),
    ((ABSTRACT, "Receiver class {} does {}'abstract {} {}({})' of interface {}"),
     (ABSTRACT, "{0}.{3}({4;}){2;}")),
    ((ABSTRACT, "Receiver class {} does {}'abstract {} {}({})' of {}class {}."),
     (ABSTRACT, "{6}.{3}({4;}){2;}")),
    ((CHANGE, "{} method '{} {}({})'"),
     (CHANGE, "{0} method {2}({3;}){1;}")),
    ((CHANGE, "class {} can not implement {}"),
     (CHANGE, "Implementing class")),
    ((CHANGE, "class {} overrides final method {}({}"),
     (VERIFY, "class {0} overrides final method {1.}.({2}")),
    (("LinkageError", "loader {} attempted duplicate {} definition for {}. ({})"),
     ("LinkageError", "loader (instance of  {0/}): attempted  duplicate class definition for name: \"{2/}\"")),

    ((ACCESS, "class {} tried to access {}method '{} {}({})' ({}"),
     (ACCESS, "tried to access method {3}({4;}){2;} from class {0}")),
    ((ACCESS, "class {} tried to access {}field {} ({}"),
     (ACCESS, "tried to access field {2} from class {0}")),
    ((ACCESS, "failed to access class {} from class {} ({}"),
     (ACCESS, "tried to access class {0} from class {1}")),
    ((ACCESS, "class {} cannot access its {}super{} ({}"),
     (ACCESS, "class {0} cannot access its super{2}")),
    ((ACCESS, "Update to {} from a different class {}"),
     (ACCESS, "")),
];
