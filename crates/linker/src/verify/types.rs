//! Verification types (JVMS 4.10.1.2).

use minijvm_classfile::Kind;

/// What one local variable or operand stack slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    /// Nothing usable. Also the second local variable of a long or double.
    Top,
    Int,
    Float,
    Long,
    Double,
    /// The second stack slot of a long or double.
    Half,
    Null,
    /// `this` in a constructor that has not called another yet.
    UninitializedThis,
    /// The result of the `new` at this offset, before its constructor is called.
    Uninitialized(u16),
    /// Pushed by a `jsr` to the subroutine at this offset.
    ReturnAddress(u16),
    Reference(Reference),
}

/// A class, interface or array type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reference {
    pub dimensions: u8,
    pub element: Element,
}

/// What is left of a type without its array dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    Primitive(Kind),
    Class(Name),
}

/// A class or interface, as an index into [`Classes`](super::classes::Classes).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name(pub u32);

/// The classes that the rules mention, in the order of the constants below.
pub(super) const WELL_KNOWN: [&str; 8] = [
    "java/lang/Object",
    "java/lang/Cloneable",
    "java/io/Serializable",
    "java/lang/Throwable",
    "java/lang/String",
    "java/lang/Class",
    "java/lang/invoke/MethodHandle",
    "java/lang/invoke/MethodType",
];

impl Name {
    pub const OBJECT: Self = Self(0);
    pub const CLONEABLE: Self = Self(1);
    pub const SERIALIZABLE: Self = Self(2);
    pub const THROWABLE: Self = Self(3);
    pub const STRING: Self = Self(4);
    pub const CLASS: Self = Self(5);
    pub const METHOD_HANDLE: Self = Self(6);
    pub const METHOD_TYPE: Self = Self(7);

    pub fn is_array_interface(self) -> bool {
        matches!(self, Self::CLONEABLE | Self::SERIALIZABLE)
    }
}

impl Reference {
    /// The class, unless this is an array type.
    pub fn class(self) -> Option<Name> {
        match self.element {
            Element::Class(name) if self.dimensions == 0 => Some(name),
            _ => None,
        }
    }

    /// The kind of an array's components.
    pub fn component_kind(self) -> Option<Kind> {
        match (self.dimensions, self.element) {
            (0, _) => None,
            (1, Element::Primitive(kind)) => Some(kind),
            _ => Some(Kind::Reference),
        }
    }

    /// Views an array of primitives as an `Object`: `int[][]` has one dimension over `Object`.
    pub fn over_class(self) -> (u8, Name) {
        match self.element {
            Element::Class(name) => (self.dimensions, name),
            Element::Primitive(_) => (self.dimensions.saturating_sub(1), Name::OBJECT),
        }
    }
}

impl From<Name> for Reference {
    fn from(name: Name) -> Self {
        Self { dimensions: 0, element: Element::Class(name) }
    }
}

impl From<Name> for Type {
    fn from(name: Name) -> Self {
        Self::Reference(name.into())
    }
}

impl Type {
    /// The type of a value of this kind. `Void` has none, and gives `Top`.
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Long => Self::Long,
            Kind::Float => Self::Float,
            Kind::Double => Self::Double,
            Kind::Reference => Name::OBJECT.into(),
            Kind::Void => Self::Top,
            _ => Self::Int,
        }
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::Long | Self::Double)
    }

    pub fn slots(self) -> usize {
        if self.is_wide() { 2 } else { 1 }
    }

    /// Whether it is a reference, initialized or not.
    pub fn is_reference(self) -> bool {
        matches!(self, Self::Null | Self::UninitializedThis | Self::Uninitialized(_) | Self::Reference(_))
    }
}
