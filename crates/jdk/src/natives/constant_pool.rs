//! `jdk.internal.reflect.ConstantPool`, through which annotations read their values.
//!
//! The Java object holds the class's mirror, and passes it to each native, followed by an index.

use minijvm_classfile::{Constant, MemberRef, Pool};
use minijvm_interpreter::{Args, Result, Thread, Value};
use minijvm_loader::{Class, errors};

use super::Natives;
use super::class::{mirror_of, this};
use crate::fields::{classes, fields};
use crate::reflection::{class_argument, field_object, method_object, string_array};

pub(super) const NATIVES: Natives = &[
    ("getSize0", "(Ljava/lang/Object;)I", |t, a| Ok(Value::Int(pool_of(t, a)?.1.len() as i32))),
    ("getTagAt0", "(Ljava/lang/Object;I)B", |t, a| read(t, a, |e| Some(Value::Int(e.constant.map_or(0, tag))))),
    ("getIntAt0", "(Ljava/lang/Object;I)I", |t, a| read(t, a, |e| e.number().filter(|n| matches!(n, Value::Int(_))))),
    ("getLongAt0", "(Ljava/lang/Object;I)J", |t, a| read(t, a, |e| e.number().filter(|n| matches!(n, Value::Long(_))))),
    ("getFloatAt0", "(Ljava/lang/Object;I)F", |t, a| {
        read(t, a, |e| e.number().filter(|n| matches!(n, Value::Float(_))))
    }),
    ("getDoubleAt0", "(Ljava/lang/Object;I)D", |t, a| {
        read(t, a, |e| e.number().filter(|n| matches!(n, Value::Double(_))))
    }),
    ("getUTF8At0", "(Ljava/lang/Object;I)Ljava/lang/String;", |t, a| {
        Ok(t.new_string_utf16(&read(t, a, |e| e.pool.utf16(e.index))?)?.into())
    }),
    ("getStringAt0", "(Ljava/lang/Object;I)Ljava/lang/String;", string_at),
    ("getClassAt0", "(Ljava/lang/Object;I)Ljava/lang/Class;", |t, a| class_at(t, a, Load::Yes)),
    ("getClassAtIfLoaded0", "(Ljava/lang/Object;I)Ljava/lang/Class;", |t, a| class_at(t, a, Load::No)),
    ("getFieldAt0", "(Ljava/lang/Object;I)Ljava/lang/reflect/Field;", |t, a| field_at(t, a, Load::Yes)),
    ("getFieldAtIfLoaded0", "(Ljava/lang/Object;I)Ljava/lang/reflect/Field;", |t, a| field_at(t, a, Load::No)),
    ("getMethodAt0", "(Ljava/lang/Object;I)Ljava/lang/reflect/Member;", |t, a| method_at(t, a, Load::Yes)),
    ("getMethodAtIfLoaded0", "(Ljava/lang/Object;I)Ljava/lang/reflect/Member;", |t, a| method_at(t, a, Load::No)),
    ("getClassRefIndexAt0", "(Ljava/lang/Object;I)I", |t, a| {
        read(t, a, |e| Some(Value::Int(e.pool.member(e.index)?.class_index.into())))
    }),
    ("getNameAndTypeRefIndexAt0", "(Ljava/lang/Object;I)I", |t, a| read(t, a, Entry::name_and_type_index)),
    ("getMemberRefInfoAt0", "(Ljava/lang/Object;I)[Ljava/lang/String;", |t, a| {
        let member = read(t, a, |e| e.pool.member(e.index))?;
        Ok(string_array(t, [member.class, member.name, member.descriptor])?.into())
    }),
    ("getNameAndTypeRefInfoAt0", "(Ljava/lang/Object;I)[Ljava/lang/String;", |t, a| {
        let (name, descriptor) = read(t, a, |e| e.pool.name_and_type(e.index))?;
        Ok(string_array(t, [name, descriptor])?.into())
    }),
];

classes! { CONSTANT_POOL = "jdk/internal/reflect/ConstantPool" }

fields! {
    "jdk/internal/reflect/ConstantPool" { MIRROR = "constantPoolOop" }
}

/// `Class.getConstantPool`.
pub(super) fn of_class(thread: &Thread, args: Args) -> Result<Value> {
    if this(args).file().is_none() {
        return Ok(Value::Ref(None));
    }
    let pool = CONSTANT_POOL.allocate(thread)?;
    MIRROR.set_object(pool, args.this());
    Ok(pool.into())
}

#[derive(Clone, Copy)]
struct Entry {
    class: Class,
    pool: Pool<'static>,
    index: u16,
    constant: Option<Constant>,
}

/// Whether a class that an entry names may be loaded for it.
#[derive(Clone, Copy)]
enum Load {
    Yes,
    No,
}

impl Entry {
    fn number(self) -> Option<Value> {
        match self.constant? {
            Constant::Integer(value) => Some(value.into()),
            Constant::Long(value) => Some(value.into()),
            Constant::Float(value) => Some(value.into()),
            Constant::Double(value) => Some(value.into()),
            _ => None,
        }
    }

    fn name_and_type_index(self) -> Option<Value> {
        match self.constant? {
            Constant::Field { name_and_type, .. }
            | Constant::Method { name_and_type, .. }
            | Constant::InterfaceMethod { name_and_type, .. }
            | Constant::InvokeDynamic { name_and_type, .. } => Some(Value::Int(name_and_type.into())),
            _ => None,
        }
    }

    fn class_at(self, thread: &Thread, index: u16, load: Load) -> Result<Option<Class>> {
        match load {
            Load::Yes => minijvm_linker::resolve_class(thread, self.class, index).map(Some),
            Load::No => Ok(self.pool.class_name(index).and_then(|name| self.class.loader().find_loaded(name))),
        }
    }
}

fn pool_of(thread: &Thread, args: Args) -> Result<(Class, Pool<'static>)> {
    let class = class_argument(thread, args.object(1))?;
    let file = class.file().ok_or_else(|| thread.throw(errors::ILLEGAL_ARGUMENT, "Not a constant pool"))?;
    Ok((class, file.pool()))
}

/// What `select` makes of the entry that the arguments name; `None` means that it is of the wrong type.
fn read<T>(thread: &Thread, args: Args, select: impl FnOnce(Entry) -> Option<T>) -> Result<T> {
    let (class, pool) = pool_of(thread, args)?;
    let index = u16::try_from(args.int(2)).ok().filter(|&index| index > 0 && usize::from(index) < pool.len());
    let index = index.ok_or_else(|| thread.throw(errors::ILLEGAL_ARGUMENT, "Constant pool index out of bounds"))?;
    select(Entry { class, pool, index, constant: pool.get(index) })
        .ok_or_else(|| thread.throw(errors::ILLEGAL_ARGUMENT, "Wrong type at constant pool index"))
}

fn string_at(thread: &Thread, args: Args) -> Result<Value> {
    let entry = read(thread, args, |entry| matches!(entry.constant, Some(Constant::String(_))).then_some(entry))?;
    thread.constant(entry.class, entry.index)
}

fn class_at(thread: &Thread, args: Args, load: Load) -> Result<Value> {
    let entry = read(thread, args, |entry| entry.pool.class_name(entry.index).map(|_| entry))?;
    Ok(mirror_of(thread, entry.class_at(thread, entry.index, load)?))
}

fn member_at(thread: &Thread, args: Args, load: Load, field: bool) -> Result<Option<(Class, MemberRef<'static>)>> {
    let (entry, member) = read(thread, args, |entry| {
        let is_field = matches!(entry.constant, Some(Constant::Field { .. }));
        Some((entry, entry.pool.member(entry.index).filter(|_| is_field == field)?))
    })?;
    Ok(entry.class_at(thread, member.class_index, load)?.map(|class| (class, member)))
}

fn field_at(thread: &Thread, args: Args, load: Load) -> Result<Value> {
    let Some((class, member)) = member_at(thread, args, load, true)? else { return Ok(Value::Ref(None)) };
    let missing = || thread.throw("java/lang/RuntimeException", "Unable to look up field in target class");
    Ok(field_object(thread, class.find_typed_field(member.name, member.descriptor).ok_or_else(missing)?)?.into())
}

fn method_at(thread: &Thread, args: Args, load: Load) -> Result<Value> {
    let Some((class, member)) = member_at(thread, args, load, false)? else { return Ok(Value::Ref(None)) };
    let missing = || thread.throw("java/lang/RuntimeException", "Unable to look up method in target class");
    Ok(method_object(thread, class.declared_method(member.name, member.descriptor).ok_or_else(missing)?)?.into())
}

/// JVMS table 4.4-B.
fn tag(constant: Constant) -> i32 {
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
