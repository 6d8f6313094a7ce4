//! The JDK's classes of `VarHandle`, and where their instances keep what an access needs.

use minijvm_classfile::Kind;
use minijvm_loader::{Class, Field, Type};
use parking_lot::Mutex;

/// What a handle refers to. Each number is the offset of one of the handle's own fields.
#[derive(Clone, Copy)]
pub(super) enum Variable {
    Static {
        base: usize,
        offset: usize,
    },
    Field {
        receiver_type: usize,
        offset: usize,
    },
    /// `array_type` is only for references.
    Element {
        array_type: usize,
    },
    /// Several elements of a `byte[]` taken as one number.
    ByteView {
        big_endian: usize,
    },
    /// A handle that adapts another, or refers to memory outside the heap.
    Other,
}

pub(super) struct HandleClass {
    pub(super) ty: Type,
    pub(super) variable: Variable,
    pub(super) kind: Kind,
    pub(super) is_writable: bool,
    /// The offsets of `exact` and, for a field that holds references, of `fieldType`.
    pub(super) exact: usize,
    pub(super) field_type: usize,
}

/// Only the bootstrap loader's classes are recognized, and those are never unloaded. Should another's type be freed
/// and used again, its entry merely makes accesses decline.
static KNOWN: Mutex<Vec<&'static HandleClass>> = Mutex::new(Vec::new());

impl HandleClass {
    #[cold]
    pub(super) fn of(ty: Type) -> &'static HandleClass {
        let mut known = KNOWN.lock();
        known.iter().copied().find(|class| class.ty == ty).unwrap_or_else(|| {
            let other = HandleClass {
                ty,
                variable: Variable::Other,
                kind: Kind::Void,
                is_writable: false,
                exact: 0,
                field_type: 0,
            };
            let class = Box::leak(Box::new(recognize(ty.class()).unwrap_or(other)));
            known.push(class);
            class
        })
    }
}

/// The names are like `VarHandleInts$FieldInstanceReadWrite` and `VarHandleByteArrayAsLongs$ArrayHandle`.
fn recognize(class: Class) -> Option<HandleClass> {
    const CLASS: &str = "Ljava/lang/Class;";
    let (family, shape) = class.name().strip_prefix(super::CLASS)?.split_once("s$")?;
    let kind = match family.trim_start_matches("ByteArrayAs") {
        "Reference" | "Object" => Kind::Reference,
        "Boolean" => Kind::Boolean,
        "Byte" => Kind::Byte,
        "Char" => Kind::Char,
        "Short" => Kind::Short,
        "Int" => Kind::Int,
        "Long" => Kind::Long,
        "Float" => Kind::Float,
        "Double" => Kind::Double,
        _ => return None,
    };
    let field = |name, descriptor| {
        class.find_typed_field(name, descriptor).filter(|field| !field.is_static()).map(Field::offset)
    };
    let if_reference = |name| if kind == Kind::Reference { field(name, CLASS) } else { Some(0) };
    let variable = match shape {
        "FieldStaticReadOnly" | "FieldStaticReadWrite" => {
            Variable::Static { base: field("base", "Ljava/lang/Object;")?, offset: field("fieldOffset", "J")? }
        }
        "FieldInstanceReadOnly" | "FieldInstanceReadWrite" => {
            Variable::Field { receiver_type: field("receiverType", CLASS)?, offset: field("fieldOffset", "J")? }
        }
        "Array" => Variable::Element { array_type: if_reference("arrayType")? },
        "ArrayHandle" => Variable::ByteView { big_endian: field("be", "Z")? },
        _ => return None,
    };
    let field_type = if shape.starts_with("Field") { if_reference("fieldType")? } else { 0 };
    let is_writable = !shape.ends_with("ReadOnly");
    Some(HandleClass { ty: class.ty(), variable, kind, is_writable, exact: field("exact", "Z")?, field_type })
}
