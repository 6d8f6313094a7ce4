//! The function table, in the order that the specification fixes ("Interface Function Table").

use minijvm_sys::c_call::VaList;

use crate::arguments::ValueArray;
use crate::functions::{arrays, calls, classes, exceptions, members, objects, references, strings};
use crate::invocation;
use crate::reference::Object;
use crate::types::Boolean;

/// A table of C function pointers, of many types.
#[repr(transparent)]
pub(crate) struct Table<const N: usize>(pub(crate) [*const (); N]);

// SAFETY: the pointers are addresses of functions, and are never written.
unsafe impl<const N: usize> Sync for Table<N> {}

pub(crate) type FunctionTable = Table<236>;

pub(crate) static FUNCTIONS: FunctionTable = {
    let mut table = [std::ptr::null(); 236];
    // The first four entries are reserved.
    let mut next = 4;

    // Appends functions, after checking that the first lands on the index that the specification gives it.
    macro_rules! at {
        ($index:literal: $($function:expr),* $(,)?) => {
            assert!(next == $index);
            $(table[next] = $function as *const (); next += 1;)*
        };
    }
    // A family has one function for each type, always in this order.
    macro_rules! for_primitives {
        ($index:literal: $module:ident::$function:ident $(, $first:ty)?) => {
            at!($index: $($module::$function::<$first>,)?
                $module::$function::<Boolean>, $module::$function::<i8>, $module::$function::<u16>,
                $module::$function::<i16>, $module::$function::<i32>, $module::$function::<i64>,
                $module::$function::<f32>, $module::$function::<f64>);
        };
    }
    macro_rules! for_results {
        ($index:literal: $variadic:ident, $call:ident) => {
            for_results!($index: $variadic, $call, Object, Boolean, i8, u16, i16, i32, i64, f32, f64, ());
        };
        ($index:literal: $variadic:ident, $call:ident, $($type:ty),*) => {
            at!($index: $(calls::$variadic::<$type>, calls::$call::<$type, &VaList>, calls::$call::<$type, ValueArray>),*);
        };
    }

    at!(4: classes::version, classes::define, classes::find);
    at!(7: members::from_reflected_method, members::from_reflected_field, members::to_reflected_method);
    at!(10: classes::superclass, classes::is_assignable, members::to_reflected_field);
    at!(13: exceptions::throw, exceptions::throw_new, exceptions::occurred);
    at!(16: exceptions::describe, exceptions::clear, exceptions::fatal_error);
    at!(19: references::push_local_frame, references::pop_local_frame);
    at!(21: references::new_global, references::delete_global, references::delete_local, objects::is_same);
    at!(25: references::new_local, references::ensure_local_capacity, calls::allocate_object);
    at!(28: calls::new_object_variadic, calls::new_object::<&VaList>, calls::new_object::<ValueArray>);
    at!(31: objects::class_of, objects::is_instance, members::method_id::<false>);
    for_results!(34: call_virtual_variadic, call_virtual);
    for_results!(64: call_nonvirtual_variadic, call_nonvirtual);
    at!(94: members::field_id::<false>);
    for_primitives!(95: members::get_field, Object);
    for_primitives!(104: members::set_field, Object);
    at!(113: members::method_id::<true>);
    for_results!(114: call_static_variadic, call_static);
    at!(144: members::field_id::<true>);
    for_primitives!(145: members::get_static, Object);
    for_primitives!(154: members::set_static, Object);
    at!(163: strings::new, strings::length, strings::chars, strings::release);
    at!(167: strings::new_utf, strings::utf_length, strings::utf_chars, strings::release);
    at!(171: arrays::length, arrays::new_of_objects, arrays::get_object, arrays::set_object);
    for_primitives!(175: arrays::new);
    for_primitives!(183: arrays::get_elements);
    for_primitives!(191: arrays::release_elements);
    for_primitives!(199: arrays::get_region);
    for_primitives!(207: arrays::set_region);
    at!(215: classes::register_natives, classes::unregister_natives);
    at!(217: objects::monitor_enter, objects::monitor_exit, invocation::get_java_vm);
    at!(220: strings::get_region, strings::get_utf_region);
    at!(222: arrays::get_critical, arrays::release_critical, strings::chars, strings::release);
    at!(226: references::new_weak, references::delete_global, exceptions::check);
    at!(229: objects::new_direct_buffer, objects::direct_buffer_address, objects::direct_buffer_capacity);
    at!(232: references::reference_type, classes::module, objects::is_virtual_thread, strings::utf_length_as_long);
    assert!(next == table.len());
    Table(table)
};
