//! Making objects and arrays, and reading and writing fields, from Rust.

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_loader::{Class, Field};

use crate::{Result, Thread, Value};

/// HotSpot's limit, which the JDK's collections are written to stay under.
const LONGEST_ARRAY: i32 = i32::MAX - 2;

impl Thread {
    /// An instance with all fields zero. Its class is not initialized by this, and no constructor runs.
    pub fn new_object(&self, class: Class) -> Result<Handle> {
        self.mutator().new_instance(class.shape()).map_err(|_| self.throw_out_of_memory())
    }

    fn check_length(&self, length: i32) -> Result<()> {
        if length < 0 { Err(self.throw("java/lang/NegativeArraySizeException", &length.to_string())) } else { Ok(()) }
    }

    pub fn new_array(&self, array_class: Class, length: i32) -> Result<Handle> {
        self.check_length(length)?;
        if length > LONGEST_ARRAY {
            return Err(self.throw("java/lang/OutOfMemoryError", "Requested array size exceeds VM limit"));
        }
        self.mutator().new_array(array_class.shape(), length as usize).map_err(|_| self.throw_out_of_memory())
    }

    fn new_array_for<T>(&self, array_class: Class, elements: &[T]) -> Result<Handle> {
        self.new_array(array_class, elements.len().try_into().unwrap_or(i32::MAX))
    }

    pub fn new_primitive_array<T: Copy>(&self, kind: Kind, elements: &[T]) -> Result<Handle> {
        let array = self.new_array_for(self.registry().primitive_array(kind), elements)?;
        array.write_elements(0, elements);
        Ok(array)
    }

    pub fn new_object_array(&self, element: Class, elements: &[Option<Handle>]) -> Result<Handle> {
        let array = self.new_array_for(element.array_class(self)?, elements)?;
        elements.iter().enumerate().for_each(|(index, &element)| array.set_element(index, element));
        Ok(array)
    }

    /// `multianewarray`. There is at least one length, and no more than the class has dimensions.
    pub fn new_multi_array(&self, array_class: Class, lengths: &[i32]) -> Result<Handle> {
        lengths.iter().try_for_each(|&length| self.check_length(length))?;
        let array = self.new_array(array_class, lengths[0])?;
        if let Some(component) = array_class.component().filter(|_| lengths.len() > 1) {
            self.check_stack()?;
            for index in 0..array.length() {
                let _scope = self.mutator().scope();
                array.set_element(index, Some(self.new_multi_array(component, &lengths[1..])?));
            }
        }
        Ok(array)
    }

    /// `holder` is an instance or, for a static, its class's mirror.
    pub fn get_field(&self, holder: Handle, field: Field) -> Value {
        self.load(holder, field.offset(), field.kind())
    }

    /// Reads a field or an element that is known to be at `offset`.
    pub fn load(&self, holder: Handle, offset: usize, kind: Kind) -> Value {
        match kind {
            Kind::Boolean | Kind::Byte => Value::Int(holder.get::<i8>(offset).into()),
            Kind::Char => Value::Int(holder.get::<u16>(offset).into()),
            Kind::Short => Value::Int(holder.get::<i16>(offset).into()),
            Kind::Int => Value::Int(holder.get(offset)),
            Kind::Long => Value::Long(holder.get(offset)),
            Kind::Float => Value::Float(holder.get(offset)),
            Kind::Double => Value::Double(holder.get(offset)),
            Kind::Reference | Kind::Void => Value::Ref(holder.get_ref(self.mutator(), offset)),
        }
    }

    pub fn set_field(&self, holder: Handle, field: Field, value: Value) {
        self.store(holder, field.offset(), field.kind(), value);
        if field.is_volatile() {
            std::sync::atomic::fence(std::sync::atomic::Ordering::SeqCst);
        }
    }

    /// Writes a field or an element that is known to be at `offset`.
    pub fn store(&self, holder: Handle, offset: usize, kind: Kind, value: Value) {
        match kind {
            Kind::Boolean => holder.set(offset, value.int() as u8 & 1),
            Kind::Byte => holder.set(offset, value.int() as u8),
            Kind::Char | Kind::Short => holder.set(offset, value.int() as u16),
            Kind::Int => holder.set(offset, value.int()),
            Kind::Long => holder.set(offset, value.long()),
            Kind::Float => holder.set(offset, value.float()),
            Kind::Double => holder.set(offset, value.double()),
            Kind::Reference | Kind::Void => holder.set_ref(offset, value.object()),
        }
    }

    /// Whether the observer wants to hear of accesses to the statics of `class` now.
    pub fn is_watching(&self, class: Class) -> bool {
        !class.is_initialized() && self.runtime().observer().watches_statics(class)
    }

    /// Reads a static, and tells the observer. Its class is not initialized by this.
    pub fn get_static(&self, field: Field) -> Value {
        let value = self.get_field(field.class().mirror(self.mutator()), field);
        if self.is_watching(field.class()) {
            self.runtime().observer().static_read(self, field, value);
        }
        value
    }

    /// Tells the observer, and writes a static.
    pub fn set_static(&self, field: Field, value: Value) {
        self.announce_store(field, value);
        self.set_field(field.class().mirror(self.mutator()), field, value);
    }

    /// Tells the observer of a store that the caller is about to make.
    pub fn announce_store(&self, field: Field, value: Value) {
        if self.is_watching(field.class()) {
            self.runtime().observer().static_write(self, field, value);
        }
    }
}
