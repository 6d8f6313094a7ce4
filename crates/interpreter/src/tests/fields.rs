use super::{attach, define};
use crate::Leaf;

#[test]
fn a_field_has_a_token_only_for_what_it_holds() {
    let thread = attach();
    let class = define(&thread, "Tokens", "int number; String text; static long shared;");
    let [number, text, shared] = ["number", "text", "shared"].map(|name| class.declared_field(name).unwrap());
    assert!(
        number.of_objects().is_none() && number.of_numbers::<i64>().is_none() && text.of_numbers::<u32>().is_none()
    );
    let (object, mirror) = (thread.new_object(class).unwrap(), class.mirror(thread.mutator()));
    number.of_numbers().unwrap().set(object, 7);
    shared.of_numbers().unwrap().set(mirror, 8_i64);
    assert_eq!((thread.get_field(object, number).int(), thread.get_static(shared).long()), (7, 8));
}

#[test]
#[should_panic = "has no field Strangers.number"]
fn a_token_refuses_an_object_that_lacks_its_field() {
    let thread = attach();
    let field = define(&thread, "Strangers", "int number;").declared_field("number").unwrap();
    field.of_numbers::<i32>().unwrap().get(thread.new_string("").unwrap());
}

#[test]
#[should_panic = "has no field Statics.number"]
fn a_static_is_not_in_an_instance() {
    let thread = attach();
    let class = define(&thread, "Statics", "static int number;");
    thread.get_field(thread.new_object(class).unwrap(), class.declared_field("number").unwrap());
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "must hold still"]
fn an_intrinsic_that_could_collect_is_caught() {
    let thread = attach();
    Leaf::enter_intrinsic(&thread, |_| _ = thread.new_string("it fits the buffer, and is caught all the same"));
}
