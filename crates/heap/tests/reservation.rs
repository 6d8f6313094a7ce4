//! The heap's addresses are its own from the start. A process has one heap, so this is one test.

mod support;

use std::io::ErrorKind;

use minijvm_heap::{Config, Layout, Owner, Shape, StartError, initialize, statistics};
use minijvm_sys::mapping::Mapping;
use support::NoFrames;

const PAGE: usize = 64 << 10;
const MIB: usize = 1 << 20;
const GIB: usize = 1 << 30;
const MAX: usize = 256 * MIB;
const OLD: usize = 2 * GIB;

/// What a native library might do.
fn map_page(address: usize) -> Result<Mapping, ErrorKind> {
    let mut mapping = Mapping::at(address);
    mapping.grow_to(address + PAGE).map_err(|error| error.kind())?;
    Ok(mapping)
}

#[test]
fn other_mappings_are_reported_before_the_start_and_kept_out_after_it() {
    let start = || initialize(Config { max: Some(MAX), ..Config::default() }, &NoFrames);
    for address in [OLD + MAX / 8, 31 * GIB + 8 * MIB, GIB + 300 * MIB] {
        let _obstacle = map_page(address).unwrap();
        let error = start().unwrap_err();
        assert!(matches!(error, StartError::AddressesTaken { start, end } if (start..end).contains(&address)));
        assert!(error.to_string().contains("something else is mapped between 0x"), "{error}");
    }
    start().unwrap();

    // Pages all over the address map, wherever the heap has left room for one.
    assert_eq!(map_page(OLD + MAX / 8).err(), Some(ErrorKind::AlreadyExists));
    let obstacles: Vec<_> = (GIB..40 * GIB).step_by(2 * MIB).filter_map(|address| map_page(address).ok()).collect();
    assert!(obstacles.len() * 2 * MIB > 37 * GIB, "the heap reserves only what its limit can need");

    let bytes = support::new_shape(Owner::permanent(), Layout::PrimitiveArray { element_size: 1 });
    support::attached(|mutator| while mutator.new_array(bytes, 100_000).is_ok() {});
    assert!(statistics().used() > MAX / 100 * 95, "{} bytes fit", statistics().used());
    // Metadata that finds no room ends the process.
    let shapes = (0..100_000).map(|_| support::new_shape(Owner::permanent(), Layout::ReferenceArray));
    assert!(shapes.map(Shape::bits).max().unwrap() as usize > GIB + 8 * MIB);
}
