bitflags::bitflags! {
    /// The access flags of a class, field or method. Some bits mean one thing for each (JVMS 4.1, 4.5, 4.6).
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Access: u16 {
        const PUBLIC = 0x0001;
        const PRIVATE = 0x0002;
        const PROTECTED = 0x0004;
        const STATIC = 0x0008;
        const FINAL = 0x0010;
        const SUPER = 0x0020;
        const SYNCHRONIZED = 0x0020;
        const VOLATILE = 0x0040;
        const BRIDGE = 0x0040;
        const TRANSIENT = 0x0080;
        const VARARGS = 0x0080;
        const NATIVE = 0x0100;
        const INTERFACE = 0x0200;
        const ABSTRACT = 0x0400;
        const STRICT = 0x0800;
        const SYNTHETIC = 0x1000;
        const ANNOTATION = 0x2000;
        const ENUM = 0x4000;
        const MODULE = 0x8000;
    }
}

impl Access {
    // The bits that JVMS tables 4.5-A, 4.6-A, 4.1-B and 4.7.6-A assign. Any other bit is ignored.
    pub(crate) const OF_FIELDS: Self = Self::from_bits_retain(0x50df);
    pub(crate) const OF_METHODS: Self = Self::from_bits_retain(0x1dff);
    pub(crate) const OF_CLASSES: Self = Self::from_bits_retain(0x7631);
    pub(crate) const OF_INNER_CLASSES: Self = Self::from_bits_retain(0x763f);

    /// The flags of a class in a file of this major version, out of the bits in `known`.
    pub(crate) fn of_class(bits: u16, known: Self, major: u16) -> Self {
        let known = if major >= 53 { known | Self::MODULE } else { known };
        let access = Self::from_bits_retain(bits) & known;
        // Compilers before Java 6 could leave an interface without ACC_ABSTRACT.
        if access.contains(Self::INTERFACE) && major < 50 { access | Self::ABSTRACT } else { access }
    }
}
