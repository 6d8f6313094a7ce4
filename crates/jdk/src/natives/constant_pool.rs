//! `jdk.internal.reflect.ConstantPool`, through which annotations read their values.
//!
//! The Java object holds the class's mirror, and passes it to each native, followed by an index.

use minijvm_classfile::{Constant, Kind, MemberRef, Pool};
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value, loadable_constant};
use minijvm_loader::{Class, Revision, errors};

use crate::fields::{classes, fields};
use crate::reflection::{annotations, field_object, method_object, mirrored_class, string_array};
use crate::typed_natives::{Natives, Primitive, natives};

pub(super) const NATIVES: Natives = natives! {
    instance "getSize0" "(Ljava/lang/Object;)I" => size,
    instance "getTagAt0" "(Ljava/lang/Object;I)B" => tag_at,
    instance "getIntAt0" "(Ljava/lang/Object;I)I" => number_at::<i32>,
    instance "getLongAt0" "(Ljava/lang/Object;I)J" => number_at::<i64>,
    instance "getFloatAt0" "(Ljava/lang/Object;I)F" => number_at::<f32>,
    instance "getDoubleAt0" "(Ljava/lang/Object;I)D" => number_at::<f64>,
    instance "getUTF8At0" "(Ljava/lang/Object;I)Ljava/lang/String;" => utf8_at,
    instance "getStringAt0" "(Ljava/lang/Object;I)Ljava/lang/String;" => string_at,
    instance "getClassAt0" "(Ljava/lang/Object;I)Ljava/lang/Class;" => class_at::<LOAD>,
    instance "getClassAtIfLoaded0" "(Ljava/lang/Object;I)Ljava/lang/Class;" => class_at::<IF_LOADED>,
    instance "getFieldAt0" "(Ljava/lang/Object;I)Ljava/lang/reflect/Field;" => field_at::<LOAD>,
    instance "getFieldAtIfLoaded0" "(Ljava/lang/Object;I)Ljava/lang/reflect/Field;" => field_at::<IF_LOADED>,
    instance "getMethodAt0" "(Ljava/lang/Object;I)Ljava/lang/reflect/Member;" => method_at::<LOAD>,
    instance "getMethodAtIfLoaded0" "(Ljava/lang/Object;I)Ljava/lang/reflect/Member;" => method_at::<IF_LOADED>,
    instance "getClassRefIndexAt0" "(Ljava/lang/Object;I)I" => class_index_at,
    instance "getNameAndTypeRefIndexAt0" "(Ljava/lang/Object;I)I" => name_and_type_index_at,
    instance "getMemberRefInfoAt0" "(Ljava/lang/Object;I)[Ljava/lang/String;" => member_info_at,
    instance "getNameAndTypeRefInfoAt0" "(Ljava/lang/Object;I)[Ljava/lang/String;" => name_and_type_info_at,
};

classes! { CONSTANT_POOL = "jdk/internal/reflect/ConstantPool" }

fields! {
    "jdk/internal/reflect/ConstantPool" { MIRROR: Object = "constantPoolOop" }
}

// Whether a class that an entry names may be loaded for it.
const LOAD: bool = true;
const IF_LOADED: bool = false;

/// `Class.getConstantPool`.
pub(super) fn of_class(thread: &Thread, this: Class) -> Result<Option<Handle<'_>>> {
    if this.file().is_none() {
        return Ok(None);
    }
    let pool = CONSTANT_POOL.allocate(thread)?;
    MIRROR.set_object(pool, this.mirror(thread.mutator()));
    Ok(Some(pool))
}

#[derive(Clone, Copy)]
struct Entry<'c> {
    from: Revision,
    pool: Pool<'c>,
    index: u16,
    constant: Option<Constant>,
}

impl<'c> Entry<'c> {
    fn number<P: Primitive>(self) -> Option<P> {
        let (kind, value): (Kind, Value) = match self.constant? {
            Constant::Integer(value) => (Kind::Int, value.into()),
            Constant::Long(value) => (Kind::Long, value.into()),
            Constant::Float(value) => (Kind::Float, value.into()),
            Constant::Double(value) => (Kind::Double, value.into()),
            _ => return None,
        };
        (kind == P::KIND).then(|| P::from_bits(value.bits()))
    }

    /// The entry, if it refers to a field or, with `field` false, to a method.
    fn member(self, field: bool) -> Option<(Self, MemberRef<'c>)> {
        let is_field = matches!(self.constant, Some(Constant::Field { .. }));
        Some((self, self.pool.member(self.index).filter(|_| is_field == field)?))
    }

    fn class_at(self, thread: &Thread, index: u16, may_load: bool) -> Result<Option<Class>> {
        if may_load {
            return minijvm_linker::resolve_class(thread, self.from, index).map(Some);
        }
        Ok(self.pool.class_name(index).and_then(|name| self.from.class().loader().find_loaded(name)))
    }
}

/// The class whose pool is meant. The descriptors call the mirror an `Object`, so its type is checked here.
fn owner(thread: &Thread, mirror: Handle) -> Result<Class> {
    let class = mirrored_class(thread, mirror).filter(|class| class.file().is_some());
    class.ok_or_else(|| thread.throw(errors::ILLEGAL_ARGUMENT, "Not a constant pool"))
}

/// The revision that has the entry which Java knows by `index`, and its index there.
fn locate(thread: &Thread, mirror: Handle, index: i32) -> Result<(Revision, u16)> {
    let class = owner(thread, mirror)?;
    let found = u16::try_from(index).ok().and_then(|index| annotations::pool_entry(class, index));
    found.ok_or_else(|| thread.throw(errors::ILLEGAL_ARGUMENT, "Constant pool index out of bounds"))
}

/// What `select` makes of an entry; `None` means that it is of the wrong type.
fn read<'c, T>(
    thread: &Thread,
    (from, index): &'c (Revision, u16),
    select: impl FnOnce(Entry<'c>) -> Option<T>,
) -> Result<T> {
    select(Entry { from: *from, pool: from.pool(), index: *index, constant: from.pool().get(*index) })
        .ok_or_else(|| thread.throw(errors::ILLEGAL_ARGUMENT, "Wrong type at constant pool index"))
}

fn size(thread: &Thread, _this: Handle, mirror: Handle) -> Result<i32> {
    Ok(annotations::pool_size(owner(thread, mirror)?).unwrap_or(0) as i32)
}

fn tag_at(thread: &Thread, _this: Handle, mirror: Handle, index: i32) -> Result<i8> {
    read(thread, &locate(thread, mirror, index)?, |entry| Some(entry.constant.map_or(0, tag)))
}

fn number_at<P: Primitive>(thread: &Thread, _this: Handle, mirror: Handle, index: i32) -> Result<P> {
    read(thread, &locate(thread, mirror, index)?, Entry::number)
}

fn utf8_at<'t>(thread: &'t Thread, _this: Handle<'t>, mirror: Handle<'t>, index: i32) -> Result<Handle<'t>> {
    thread.new_string_utf16(&read(thread, &locate(thread, mirror, index)?, |entry| entry.pool.utf16(entry.index))?)
}

fn string_at<'t>(thread: &'t Thread, _this: Handle<'t>, mirror: Handle<'t>, index: i32) -> Result<Option<Handle<'t>>> {
    let location = locate(thread, mirror, index)?;
    let entry = read(thread, &location, |entry| matches!(entry.constant, Some(Constant::String(_))).then_some(entry))?;
    loadable_constant(thread, entry.from, entry.index).map(Value::object)
}

fn class_at<const MAY_LOAD: bool>(thread: &Thread, _this: Handle, mirror: Handle, index: i32) -> Result<Option<Class>> {
    let location = locate(thread, mirror, index)?;
    let entry = read(thread, &location, |entry| entry.pool.class_name(entry.index).map(|_| entry))?;
    entry.class_at(thread, entry.index, MAY_LOAD)
}

fn field_at<'t, const MAY_LOAD: bool>(
    thread: &'t Thread,
    _this: Handle<'t>,
    mirror: Handle<'t>,
    index: i32,
) -> Result<Option<Handle<'t>>> {
    let location = locate(thread, mirror, index)?;
    let (entry, member) = read(thread, &location, |entry| entry.member(true))?;
    let Some(class) = entry.class_at(thread, member.class_index, MAY_LOAD)? else { return Ok(None) };
    let missing = || thread.throw("java/lang/RuntimeException", "Unable to look up field in target class");
    field_object(thread, class.find_typed_field(member.name, member.descriptor).ok_or_else(missing)?).map(Some)
}

fn method_at<'t, const MAY_LOAD: bool>(
    thread: &'t Thread,
    _this: Handle<'t>,
    mirror: Handle<'t>,
    index: i32,
) -> Result<Option<Handle<'t>>> {
    let location = locate(thread, mirror, index)?;
    let (entry, member) = read(thread, &location, |entry| entry.member(false))?;
    let Some(class) = entry.class_at(thread, member.class_index, MAY_LOAD)? else { return Ok(None) };
    let missing = || thread.throw("java/lang/RuntimeException", "Unable to look up method in target class");
    method_object(thread, class.declared_method(member.name, member.descriptor).ok_or_else(missing)?).map(Some)
}

fn class_index_at(thread: &Thread, _this: Handle, mirror: Handle, index: i32) -> Result<i32> {
    read(thread, &locate(thread, mirror, index)?, |entry| Some(entry.pool.member(entry.index)?.class_index.into()))
}

fn name_and_type_index_at(thread: &Thread, _this: Handle, mirror: Handle, index: i32) -> Result<i32> {
    read(thread, &locate(thread, mirror, index)?, |entry| match entry.constant? {
        Constant::Field { name_and_type, .. }
        | Constant::Method { name_and_type, .. }
        | Constant::InterfaceMethod { name_and_type, .. }
        | Constant::InvokeDynamic { name_and_type, .. } => Some(name_and_type.into()),
        _ => None,
    })
}

fn member_info_at<'t>(thread: &'t Thread, _this: Handle<'t>, mirror: Handle<'t>, index: i32) -> Result<Handle<'t>> {
    let location = locate(thread, mirror, index)?;
    let member = read(thread, &location, |entry| entry.pool.member(entry.index))?;
    string_array(thread, [member.class, member.name, member.descriptor])
}

fn name_and_type_info_at<'t>(
    thread: &'t Thread,
    _this: Handle<'t>,
    mirror: Handle<'t>,
    index: i32,
) -> Result<Handle<'t>> {
    let location = locate(thread, mirror, index)?;
    let (name, descriptor) = read(thread, &location, |entry| entry.pool.name_and_type(entry.index))?;
    string_array(thread, [name, descriptor])
}

/// JVMS table 4.4-B.
fn tag(constant: Constant) -> i8 {
    match constant {
        Constant::Utf8 => 1,
        Constant::Integer(_) => 3,
        Constant::Float(_) => 4,
        Constant::Long(_) => 5,
        Constant::Double(_) => 6,
        Constant::Class(_) => 7,
        Constant::String(_) => 8,
        Constant::Field { .. } => 9,
        Constant::Method { .. } => 10,
        Constant::InterfaceMethod { .. } => 11,
        Constant::NameAndType { .. } => 12,
        Constant::MethodHandle { .. } => 15,
        Constant::MethodType(_) => 16,
        Constant::Dynamic { .. } => 17,
        Constant::InvokeDynamic { .. } => 18,
        Constant::Module(_) => 19,
        Constant::Package(_) => 20,
    }
}
