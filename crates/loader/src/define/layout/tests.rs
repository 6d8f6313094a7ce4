use std::ptr::NonNull;

use super::*;

/// Fields of these types, of a class that is never looked at. Those in `statics` come last.
fn fields(instance: &[&'static str], statics: &[&'static str]) -> Vec<FieldData> {
    let field = |descriptor, access| {
        let mut field = FieldData::injected(Class(NonNull::dangling()), 0, &("", "", descriptor));
        field.access = access;
        field
    };
    let statics = statics.iter().map(|&descriptor| field(descriptor, Access::STATIC));
    instance.iter().map(|&descriptor| field(descriptor, Access::PRIVATE)).chain(statics).collect()
}

fn laid_out(jdk_name: Option<&str>, fields: &[FieldData]) -> InstanceLayout {
    InstanceLayout::of_instances(None, jdk_name, fields, &Contention::default())
}

fn offsets(fields: &[FieldData]) -> Vec<u32> {
    fields.iter().map(|field| field.offset.load(Relaxed)).collect()
}

#[test]
fn the_largest_fields_come_first_and_leave_no_gap() {
    let fields = fields(&["B", "LA;", "S", "J", "I"], &[]);
    let layout = laid_out(None, &fields);
    assert_eq!((offsets(&fields), &*layout.references, layout.size()), (vec![26, 16, 24, 8, 20], &[16][..], 32));
}

#[test]
fn a_subclass_fills_the_padding_and_inherits_the_references() {
    let inherited = laid_out(None, &fields(&["[I", "Z"], &[]));
    let own = fields(&["D", "C", "B", "LA;"], &[]);
    let layout = inherited.extended(inherited.end, own.iter());
    assert_eq!((offsets(&own), &*layout.references), (vec![16, 14, 13, 24], &[8, 24][..]));
}

#[test]
fn statics_follow_the_mirrors_second_shape_and_own_fields() {
    let mirror_fields = fields(&["LA;"], &[]);
    let mirror = laid_out(Some("java/lang/Class"), &mirror_fields);
    let own = fields(&["I"], &["LA;", "J"]);
    assert_eq!(laid_out(None, &own).size(), 16);
    let layout = mirror.with_statics(&own);
    assert_eq!((offsets(&mirror_fields), offsets(&own)), (vec![12], vec![8, 24, 16]));
    assert_eq!((&*layout.references, layout.size()), (&[12, 24][..], 32));
}

#[test]
fn padding_surrounds_each_contended_group_and_a_contended_class() {
    let place = |is_whole_class, groups| {
        let fields = fields(&["I", "LA;", "J", "I"], &[]);
        let layout = InstanceLayout::of_instances(None, None, &fields, &Contention { is_whole_class, groups });
        (offsets(&fields), layout.references.to_vec(), layout.end)
    };
    assert_eq!(place(false, vec![vec![0, 2], vec![1]]), (vec![140, 280, 144, 8], vec![280], 412));
    assert_eq!(place(true, vec![]), (vec![144, 148, 136, 152], vec![148], 284));
}

/// Atomic accesses need the alignment.
#[test]
fn every_mix_of_fields_is_aligned_and_disjoint_from_every_start() {
    const TYPES: [&str; 5] = ["B", "S", "I", "J", "LA;"];
    for (mix, start) in (0..5_usize.pow(4)).flat_map(|mix| (8..16).map(move |start| (mix, start))) {
        let fields = fields(&[1, 5, 25, 125].map(|place| TYPES[mix / place % 5]), &[]);
        let layout = InstanceLayout::default().extended(start, fields.iter());
        let mut places: Vec<_> = offsets(&fields)
            .into_iter()
            .zip(&fields)
            .map(|(at, field)| (at, size_of_kind(field.kind) as u32))
            .collect();
        places.sort();
        let end = places
            .iter()
            .try_fold(start, |free, &(at, size)| (at >= free && at.is_multiple_of(size)).then_some(at + size));
        assert_eq!(end, Some(layout.end), "{places:?} from {start}");
    }
}

#[test]
fn only_the_jdks_own_reference_classes_are_weak() {
    let strength = |name| laid_out(name, &[]).strength;
    let names = [Some("java/lang/ref/WeakReference"), Some("java/lang/ref/Reference"), None];
    assert_eq!(names.map(strength), [Some(Strength::Weak), None, None]);
}
