//! Writes and defines a small class. The VM trusts it, so it has no stack maps.

use minijvm_classfile::Access;
use minijvm_heap::Handle;
use minijvm_interpreter::{Linked, Result, Thread};
use minijvm_loader::{Class, Definition, Hidden};

use crate::invoke::reference_kind::INVOKE_STATIC;
use crate::reflection;

/// The last version in which any method of a class may set its final fields.
const VERSION: u16 = 52;

/// The pool indexes of the class itself and of `Object`.
pub(super) const THIS: u16 = 2;
const OBJECT: u16 = 4;

/// A count, and the bytes of that many items.
#[derive(Default)]
struct Table {
    count: u16,
    bytes: Vec<u8>,
}

impl Table {
    fn add(&mut self, words: &[u16]) -> &mut Vec<u8> {
        self.count = self.count.saturating_add(1);
        put(&mut self.bytes, words);
        &mut self.bytes
    }
}

pub(super) fn put(bytes: &mut Vec<u8>, words: &[u16]) {
    bytes.extend(words.iter().flat_map(|word| word.to_be_bytes()));
}

/// Constants are not shared between uses: searching would cost more than the bytes.
#[derive(Default)]
pub(super) struct ClassWriter {
    name: String,
    pool: Table,
    interfaces: Table,
    fields: Table,
    methods: Table,
    bootstrap_methods: Table,
    /// Some text is longer than a constant pool entry can be.
    has_long_text: bool,
}

impl ClassWriter {
    pub(super) fn new(name: String) -> ClassWriter {
        let mut writer = ClassWriter::default();
        writer.pool.bytes.reserve(512);
        writer.class(&name);
        writer.class("java/lang/Object");
        ClassWriter { name, ..writer }
    }

    /// A class named after `host`, in its package.
    pub(super) fn beside(host: Class, suffix: &str) -> ClassWriter {
        ClassWriter::new(host.java_name().replace('/', "_").replace('.', "/") + suffix)
    }

    /// `head` begins with the tag of the entry (JVMS table 4.4-B).
    fn constant(&mut self, head: &[u8], words: &[u16]) -> u16 {
        self.pool.bytes.extend(head);
        self.pool.add(words);
        self.pool.count
    }

    /// Adds text that is already in modified UTF-8.
    fn raw_text(&mut self, bytes: &[u8]) -> u16 {
        self.has_long_text |= bytes.len() > u16::MAX.into();
        let index = self.constant(&[1], &[bytes.len() as u16]);
        self.pool.bytes.extend(bytes);
        index
    }

    fn text(&mut self, text: &str) -> u16 {
        self.raw_text(&cesu8::to_java_cesu8(text))
    }

    pub(super) fn class(&mut self, name: &str) -> u16 {
        let name = self.text(name);
        self.constant(&[7], &[name])
    }

    pub(super) fn raw_string(&mut self, bytes: &[u8]) -> u16 {
        let text = self.raw_text(bytes);
        self.constant(&[8], &[text])
    }

    pub(super) fn string(&mut self, text: &str) -> u16 {
        self.raw_string(&cesu8::to_java_cesu8(text))
    }

    fn member(&mut self, tag: u8, holder: u16, name: &str, descriptor: &str) -> u16 {
        let texts = [self.text(name), self.text(descriptor)];
        let name_and_type = self.constant(&[12], &texts);
        self.constant(&[tag], &[holder, name_and_type])
    }

    pub(super) fn field_ref(&mut self, class: u16, name: &str, descriptor: &str) -> u16 {
        self.member(9, class, name, descriptor)
    }

    pub(super) fn method_ref(&mut self, class: u16, name: &str, descriptor: &str, is_interface: bool) -> u16 {
        self.member(if is_interface { 11 } else { 10 }, class, name, descriptor)
    }

    /// An `invokedynamic` entry whose bootstrap method is the static method at `method`, with one static argument.
    pub(super) fn call_site(&mut self, method: u16, argument: u16, name: &str, descriptor: &str) -> u16 {
        let handle = self.constant(&[15, INVOKE_STATIC], &[method]);
        self.bootstrap_methods.add(&[handle, 1, argument]);
        self.member(18, self.bootstrap_methods.count - 1, name, descriptor)
    }

    pub(super) fn implement(&mut self, interface: &str) {
        let interface = self.class(interface);
        self.interfaces.add(&[interface]);
    }

    pub(super) fn field(&mut self, access: Access, name: &str, descriptor: &str) {
        let field = [access.bits(), self.text(name), self.text(descriptor), 0];
        self.fields.add(&field);
    }

    pub(super) fn native_method(&mut self, name: &str, descriptor: &str) {
        let method = [(Access::STATIC | Access::NATIVE).bits(), self.text(name), self.text(descriptor), 0];
        self.methods.add(&method);
    }

    /// `code` is the body of its `Code` attribute.
    pub(super) fn method_with_code(&mut self, access: Access, name: &str, descriptor: &str, code: Vec<u8>) {
        let method = [access.bits(), self.text(name), self.text(descriptor), 1, self.text("Code")];
        let bytes = self.methods.add(&method);
        bytes.extend((code.len() as u32).to_be_bytes());
        bytes.extend(code);
    }

    fn finish(&mut self) -> Vec<u8> {
        let mut attributes = Table::default();
        if self.bootstrap_methods.count > 0 {
            let name = self.text("BootstrapMethods");
            let Table { count, bytes } = &self.bootstrap_methods;
            attributes.add(&[name, 0, bytes.len() as u16 + 2, *count]).extend(bytes);
        }
        let mut bytes = Vec::with_capacity(self.pool.bytes.len() + self.methods.bytes.len() + 128);
        put(&mut bytes, &[0xcafe, 0xbabe, 0, VERSION, self.pool.count.saturating_add(1)]);
        bytes.extend(&self.pool.bytes);
        put(&mut bytes, &[(Access::FINAL | Access::SUPER | Access::SYNTHETIC).bits(), THIS, OBJECT]);
        for table in [&self.interfaces, &self.fields, &self.methods, &attributes] {
            put(&mut bytes, &[table.count]);
            bytes.extend(&table.bytes);
        }
        bytes
    }

    /// Defines it as a hidden class in the nest of `host`, to last as long as that class's loader.
    pub(super) fn define(mut self, thread: &Thread, host: Class) -> Result<Class> {
        let domain = reflection::protection_domain(thread, host);
        let nest_host = Some(minijvm_linker::nest_host(thread, host)?);
        let bytes = self.finish().into();
        if self.has_long_text || self.pool.count == u16::MAX {
            let message = format!("a call site in {host} needs a class that is too large for a class file");
            return Err(thread.throw("java/lang/BootstrapMethodError", &message));
        }
        let class = host.loader().define(
            thread,
            Definition {
                name: Some(&self.name),
                bytes,
                source: Some(&host.java_name()),
                hidden: Some(Hidden { nest_host, strong: true, ..Hidden::default() }),
                generated: true,
                domain: None,
                fill_mirror: Some(&|mirror| reflection::set_protection_domain(mirror, domain)),
            },
        )?;
        minijvm_linker::link(thread, class).map(|()| class)
    }
}

/// Links a site to a generated class. Its last method is the one to call.
pub(super) fn entry_of(class: Class, appendix: Option<Handle>) -> Option<Linked> {
    Some(Linked { method: class.methods().next_back()?, appendix })
}
