//! Making objects and arrays, and reading and writing fields, from Rust.

use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Primitive};
use minijvm_loader::{Class, Field, Result};

use super::Thread;
use crate::initialization::Trigger;
use crate::value::Value;

/// HotSpot's limit, which the JDK's collections are written to stay under.
const LONGEST_ARRAY: i32 = i32::MAX - 2;
/// The message of the `OutOfMemoryError` for a longer one.
pub const ARRAY_TOO_LONG: &str = "Requested array size exceeds VM limit";

fn element_kind(array: Handle) -> Kind {
    Class::of_handle(array).component().expect("only an array has elements").kind()
}

impl Thread {
    /// An instance with all fields zero. Its class is not initialized by this, and no constructor runs.
    pub fn new_object(&self, class: Class) -> Result<Handle<'_>> {
        self.mutator().new_instance(class.shape()).map_err(|_| self.throw_out_of_memory())
    }

    /// What `new` does, for reflection, JNI and `Unsafe`: it checks the class, initializes it and allocates.
    pub fn instantiate(&self, class: Class, trigger: Trigger) -> Result<Handle<'_>> {
        if class.file().is_none() || class.is_abstract() || class.is_interface() {
            return Err(self.throw("java/lang/InstantiationException", &class.java_name()));
        }
        if class == self.registry().well_known().class {
            return Err(self.throw("java/lang/IllegalAccessException", &class.java_name()));
        }
        self.initialize(class, trigger)?;
        self.new_object(class)
    }

    fn check_length(&self, length: i32) -> Result<()> {
        if length < 0 { Err(self.throw("java/lang/NegativeArraySizeException", &length.to_string())) } else { Ok(()) }
    }

    pub fn new_array(&self, array_class: Class, length: i32) -> Result<Handle<'_>> {
        self.check_length(length)?;
        if length > LONGEST_ARRAY {
            return Err(self.throw("java/lang/OutOfMemoryError", ARRAY_TOO_LONG));
        }
        self.mutator().new_array(array_class.shape(), length as usize).map_err(|_| self.throw_out_of_memory())
    }

    fn new_array_for<T>(&self, array_class: Class, elements: &[T]) -> Result<Handle<'_>> {
        self.new_array(array_class, elements.len().try_into().unwrap_or(i32::MAX))
    }

    pub fn new_primitive_array<T: Primitive>(&self, kind: Kind, elements: &[T]) -> Result<Handle<'_>> {
        let array = self.new_array_for(self.registry().primitive_array(kind), elements)?;
        array.write_elements(0, elements);
        Ok(array)
    }

    pub fn new_object_array(&self, element: Class, elements: &[Option<Handle>]) -> Result<Handle<'_>> {
        let array = self.new_array_for(element.array_class(self)?, elements)?;
        elements.iter().enumerate().for_each(|(index, &element)| self.set_element(array, index, element));
        Ok(array)
    }

    /// `multianewarray`. There is at least one length, and no more than the class has dimensions.
    pub fn new_multi_array(&self, array_class: Class, lengths: &[i32]) -> Result<Handle<'_>> {
        lengths.iter().try_for_each(|&length| self.check_length(length))?;
        let array = self.new_array(array_class, lengths[0])?;
        if let Some(component) = array_class.component().filter(|_| lengths.len() > 1) {
            self.check_stack()?;
            for index in 0..array.length() {
                let thread = &*self.scope();
                thread.set_element(array, index, Some(thread.new_multi_array(component, &lengths[1..])?));
            }
        }
        Ok(array)
    }

    /// Stores into an array of references that has this element and can hold `value`.
    pub fn set_element(&self, array: Handle, index: usize, value: Option<Handle>) {
        let fits =
            |value| Class::of_handle(array).component().is_some_and(|it| Class::of_handle(value).is_subtype_of(it));
        assert!(value.is_none_or(fits), "{} cannot hold this value", Class::of_handle(array));
        // SAFETY: that was just checked.
        unsafe { array.set_element_unchecked(index, value) };
    }

    /// An element of an array of any type that has it.
    pub fn get_element(&self, array: Handle, index: usize) -> Value<'_> {
        fn read<T: Primitive>(array: Handle, index: usize) -> T {
            let mut value = [T::default()];
            array.read_elements(index, &mut value);
            value[0]
        }
        match element_kind(array) {
            Kind::Boolean | Kind::Byte => Value::Int(read::<i8>(array, index).into()),
            Kind::Char => Value::Int(read::<u16>(array, index).into()),
            Kind::Short => Value::Int(read::<i16>(array, index).into()),
            Kind::Int => Value::Int(read(array, index)),
            Kind::Long => Value::Long(read(array, index)),
            Kind::Float => Value::Float(read(array, index)),
            Kind::Double => Value::Double(read(array, index)),
            Kind::Reference | Kind::Void => Value::Ref(array.element(self.mutator(), index)),
        }
    }

    /// As [`Thread::set_element`], for an array of any type.
    pub fn store_element(&self, array: Handle, index: usize, value: Value) {
        match element_kind(array) {
            Kind::Boolean => array.write_elements(index, &[value.int() as u8 & 1]),
            Kind::Byte => array.write_elements(index, &[value.int() as u8]),
            Kind::Char | Kind::Short => array.write_elements(index, &[value.int() as u16]),
            Kind::Int => array.write_elements(index, &[value.int()]),
            Kind::Long => array.write_elements(index, &[value.long()]),
            Kind::Float => array.write_elements(index, &[value.float()]),
            Kind::Double => array.write_elements(index, &[value.double()]),
            Kind::Reference | Kind::Void => self.set_element(array, index, value.object()),
        }
    }

    /// `holder` is an instance or, for a static, its class's mirror.
    pub fn get_field(&self, holder: Handle, field: Field) -> Value<'_> {
        match field.of_objects() {
            Some(field) => Value::Ref(field.object(self.mutator(), holder)),
            None => Value::read_number(field, holder),
        }
    }

    pub fn set_field(&self, holder: Handle, field: Field, value: Value) {
        fn write<T: Primitive>(holder: Handle, field: Field, value: T) {
            field.of_numbers().expect("the value has the field's size").set(holder, value);
        }
        match field.kind() {
            Kind::Boolean => write(holder, field, value.int() as u8 & 1),
            Kind::Byte => write(holder, field, value.int() as u8),
            Kind::Char | Kind::Short => write(holder, field, value.int() as u16),
            Kind::Int => write(holder, field, value.int()),
            Kind::Long => write(holder, field, value.long()),
            Kind::Float => write(holder, field, value.float()),
            Kind::Double => write(holder, field, value.double()),
            Kind::Reference | Kind::Void => field.of_objects().expect("a reference").set_object(holder, value.object()),
        }
    }

    /// Whether the observer wants to hear of accesses to the statics of `class` now.
    pub(crate) fn is_watching(&self, class: Class) -> bool {
        !class.is_initialized() && self.runtime().observer.watches_statics(class)
    }

    pub(crate) fn is_watching_instances(&self, field: Field, is_store: bool) -> bool {
        !field.class().is_initialized() && self.runtime().observer.watches_instances(field, is_store)
    }

    /// Reads a static, and tells the observer. Its class is not initialized by this.
    pub fn get_static(&self, field: Field) -> Value<'_> {
        let value = self.get_field(field.class().mirror(self.mutator()), field);
        if self.is_watching(field.class()) {
            self.runtime().observer.static_read(self, field, value);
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
            self.runtime().observer.static_write(self, field, value);
        }
    }
}
