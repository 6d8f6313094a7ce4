//! What a redefinition may not change. The rules, their order and their words are HotSpot's.

use std::collections::HashMap;

use minijvm_classfile::{Access, ClassFile, Member};

/// Says what `new` attempts that it may not. With `may_add_methods`, private static or final methods may come and go.
pub(super) fn check(old: &ClassFile, new: &ClassFile, may_add_methods: bool) -> Result<(), &'static str> {
    if old.super_name() != new.super_name() || !old.interface_names().eq(new.interface_names()) {
        return Err("change superclass or interfaces");
    }
    if old.access() != new.access() {
        return Err("change the class modifiers");
    }
    if Relations::of(old) != Relations::of(new) {
        return Err("change the class NestHost, NestMembers, Record, or PermittedSubclasses attribute");
    }
    if !members(old, old.fields()).eq(members(new, new.fields())) {
        return Err("change the schema (add/remove fields)");
    }
    let is_movable = |access: Access| {
        may_add_methods && access.contains(Access::PRIVATE) && access.intersects(Access::STATIC | Access::FINAL)
    };
    let mut unmatched: HashMap<_, _> = members(old, old.methods()).collect();
    for (signature, access) in members(new, new.methods()) {
        match unmatched.remove(&signature) {
            Some(before) if before - Access::NATIVE != access - Access::NATIVE => {
                return Err("change method modifiers");
            }
            None if !is_movable(access) => return Err("add a method"),
            _ => {}
        }
    }
    if unmatched.into_values().all(is_movable) { Ok(()) } else { Err("delete a method") }
}

/// The name and descriptor of each, and its flags.
fn members<'a>(file: &'a ClassFile, members: &'a [Member]) -> impl Iterator<Item = ([&'a str; 2], Access)> {
    members.iter().map(|member| ([file.member_name(member), file.member_descriptor(member)], member.access))
}

#[derive(PartialEq)]
struct Relations<'a> {
    nest_host: Option<&'a str>,
    nest_members: Vec<&'a str>,
    /// The name, descriptor and generic signature of each.
    components: Option<Vec<(&'a str, &'a str, Option<&'a str>)>>,
    permitted: Option<Vec<&'a str>>,
}

impl<'a> Relations<'a> {
    fn of(file: &'a ClassFile) -> Self {
        Relations {
            nest_host: file.nest_host().and_then(|index| file.pool().class_name(index)),
            nest_members: sorted_names(file, file.nest_members()),
            components: file
                .record_components()
                .map(|all| all.iter().map(|it| (it.name, it.descriptor, it.attributes.signature())).collect()),
            permitted: file.permitted_subclasses().map(|indexes| sorted_names(file, indexes)),
        }
    }
}

fn sorted_names(file: &ClassFile, indexes: impl Iterator<Item = u16>) -> Vec<&str> {
    let mut names: Vec<_> = indexes.filter_map(|index| file.pool().class_name(index)).collect();
    names.sort_unstable();
    names
}
