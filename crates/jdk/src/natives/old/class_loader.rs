//! `ClassLoader`, `Package` and `URLClassPath`, before modules.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::Class;

use crate::natives::boot_loader;
use crate::natives::class_loader::{define_from_array, define_from_buffer, find_bootstrap_class};
use crate::reflection::string_array;
use crate::typed_natives::{Natives, natives, no, null};

pub(super) const NATIVES: Natives = natives! {
    instance "defineClass0" "(Ljava/lang/String;[BIILjava/security/ProtectionDomain;)Ljava/lang/Class;"
        => define_without_source,
    instance "defineClass1"
        "(Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;"
        => define_from_array,
    instance "defineClass2"
        "(Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;"
        => define_from_buffer,
    instance "findBootstrapClass" "(Ljava/lang/String;)Ljava/lang/Class;"
        => |thread: &Thread, _this: Handle, name: Option<String>| find_bootstrap_class(thread, name),
    // As in HotSpot, a class is linked when it is first used.
    instance "resolveClass0" "(Ljava/lang/Class;)V" => |_this: Handle, _class: Class| (),

    // A package's name has slashes, and one more at its end.
    static "getSystemPackage0" "(Ljava/lang/String;)Ljava/lang/String;"
        => |thread: &Thread, name: String| boot_loader::package_location(thread, name.strip_suffix('/')?.into()),
    static "getSystemPackages0" "()[Ljava/lang/String;" => package_names,

    // There is no archive that would know where classes are.
    static "getLookupCacheURLs" "(Ljava/lang/ClassLoader;)[Ljava/net/URL;" => null,
    static "getLookupCacheForClassLoader" "(Ljava/lang/ClassLoader;Ljava/lang/String;)[I" => null,
    static "knownToNotExist0" "(Ljava/lang/ClassLoader;Ljava/lang/String;)Z" => no,
};

fn define_without_source(
    thread: &Thread,
    this: Handle,
    name: Option<String>,
    array: Handle,
    offset: i32,
    length: i32,
    domain: Option<Handle>,
) -> Result<Class> {
    define_from_array(thread, Some(this), name, array, offset, length, domain, None)
}

fn package_names(thread: &Thread) -> Result<Handle<'_>> {
    string_array(thread, boot_loader::packages(thread).into_iter().map(|name| name + "/"))
}
