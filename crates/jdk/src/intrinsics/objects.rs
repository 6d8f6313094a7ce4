//! What `Object`, `Class`, `Thread` and `System` ask of the VM all the time, and the library's argument checks.

use std::sync::OnceLock;
use std::time::UNIX_EPOCH;

use minijvm_heap::Ref;
use minijvm_interpreter::Leaf;
use minijvm_loader::Class;
use minijvm_sys::clock;

use super::typed::{Intrinsics, Nullable, intrinsics};
use crate::fields::fields;

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/Object" {
        instance "getClass" "()Ljava/lang/Class;" => Class::of,
        instance "hashCode" "()I" => Leaf::identity_hash,
        instance "clone" "()Ljava/lang/Object;" => clone,
    }
    "java/lang/Class" {
        instance "isInstance" "(Ljava/lang/Object;)Z" => is_instance,
        instance "cast" "(Ljava/lang/Object;)Ljava/lang/Object;" => cast,
        instance "isAssignableFrom" "(Ljava/lang/Class;)Z" => |class: Class, other: Class| other.is_subtype_of(class),
        instance "isInterface" "()Z" => Class::is_interface,
        instance "isArray" "()Z" => Class::is_array,
        instance "isPrimitive" "()Z" => Class::is_primitive,
        instance "isHidden" "()Z" => Class::is_hidden,
        instance "getSuperclass" "()Ljava/lang/Class;" => superclass,
    }
    "java/lang/ref/Reference" {
        instance "get0" "()Ljava/lang/Object;" => referent,
        instance "refersTo" "(Ljava/lang/Object;)Z" => refers_to,
        static "reachabilityFence" "(Ljava/lang/Object;)V" => |_: Nullable<Ref>| (),
    }
    "java/lang/System" {
        static "identityHashCode" "(Ljava/lang/Object;)I" => Leaf::identity_hash,
        static "nanoTime" "()J" => |_: Leaf| clock::monotonic().as_nanos() as i64,
        static "currentTimeMillis" "()J" => |_: Leaf| Some(UNIX_EPOCH.elapsed().ok()?.as_millis() as i64),
    }
    "java/util/Objects" {
        static "requireNonNull" "(Ljava/lang/Object;)Ljava/lang/Object;" => std::convert::identity::<Ref>,
        static "requireNonNull" "(Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Object;" => require_non_null,
        static "checkIndex" "(II)I" => check_index,
    }
    "jdk/internal/util/Preconditions" {
        static "checkIndex" "(IILjava/util/function/BiFunction;)I"
            => |index: i32, length: i32, _: Nullable<Ref>| check_index(index, length),
    }
    // The initializer only loads libjimage, for a native method that the VM supplies.
    "jdk/internal/jimage/NativeImageBuffer" { static "<clinit>" "()V" => |_: Leaf| () }
};

fields! {
    "java/lang/ref/Reference" { REFERENT: Object = "referent" }
}

/// The native method refuses a `Reference`, and registers an object that has a finalizer.
fn clone<'a>(leaf: Leaf<'a>, original: Ref<'a>) -> Option<Ref<'a>> {
    let class = Class::of(original);
    let is_plain_instance = || {
        static TYPES: OnceLock<Option<(Class, Class)>> = OnceLock::new();
        let find = |name| leaf.registry().boot().find_loaded(name);
        let types = TYPES.get_or_init(|| find("java/lang/Cloneable").zip(find("java/lang/ref/Reference")));
        types.is_some_and(|(cloneable, reference)| class.is_subtype_of(cloneable) && !class.is_subtype_of(reference))
    };
    if class.is_array() || is_plain_instance() && !class.has_finalizer() {
        leaf.still().try_clone(original)
    } else {
        None
    }
}

fn is_instance(class: Class, Nullable(object): Nullable<Ref>) -> bool {
    object.is_some_and(|object| Class::of(object).is_subtype_of(class))
}

fn cast(class: Class, object: Ref) -> Option<Ref> {
    Class::of(object).is_subtype_of(class).then_some(object)
}

fn superclass(class: Class) -> Nullable<Class> {
    Nullable(class.superclass().filter(|_| !class.is_interface()))
}

/// The newest updates of JDK 21 and 25 have `get` call this native. In other JDKs `get` is a plain getter.
fn referent(reference: Ref) -> Nullable<Ref> {
    Nullable(REFERENT.read(reference))
}

fn refers_to<'a>(reference: Ref<'a>, Nullable(object): Nullable<Ref<'a>>) -> bool {
    REFERENT.read(reference) == object
}

fn require_non_null<'a>(object: Ref<'a>, _message: Nullable<Ref>) -> Ref<'a> {
    object
}

fn check_index(index: i32, length: i32) -> Option<i32> {
    (0..length).contains(&index).then_some(index)
}
