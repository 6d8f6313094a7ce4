//! The threads in a dump with their stacks, and the objects that are alive whatever else is.
//!
//! A thread's number is its place in the list, from 1. Its stack trace has the next number.

use std::io;

use hashbrown::HashSet;
use minijvm_heap::{Handle, Owner, Ref};
use minijvm_interpreter::{CallStack, Frame};
use minijvm_jdk::subjects::Unmounted;
use minijvm_loader::Class;

use super::classes::{Classes, dumped_as_class};
use super::format::{ID_SIZE, Item, NO_TRACE, Put, Record};
use super::names::Names;
use super::segments::Segments;
use crate::snapshot::Snapshot;

const UNKNOWN_LINE: i32 = -1;
const NATIVE_LINE: i32 = -3;
const NO_FRAME: u32 = u32::MAX;

/// A platform or a virtual thread.
struct JavaThread<'a> {
    object: Ref<'a>,
    calls: CallStack<'a>,
    handles: Vec<Handle<'a>>,
}

/// Visits the threads that have a `java.lang.Thread`, each with its number.
fn for_each_thread(heap: Snapshot, mut visit: impl FnMut(u32, JavaThread) -> io::Result<()>) -> io::Result<()> {
    let (still, mut number) = (heap.still(), 0);
    let mut visit = |object: Option<Handle>, calls: CallStack, handles: Vec<Handle>| {
        let Some(object) = object else { return Ok(()) };
        number += 1;
        visit(number, JavaThread { object: still.get(object), calls, handles })
    };
    for thread in heap.threads() {
        visit(thread.platform_object(), thread.carrier_calls().unwrap_or(thread.calls()), thread.handles())?;
        if thread.carrier_calls().is_some() {
            visit(thread.object(), thread.calls(), Vec::new())?;
        }
    }
    let Some(class) = heap.viewer().registry().boot().find_loaded("java/lang/VirtualThread") else { return Ok(()) };
    heap.objects().filter(|&object| Class::of(object) == class).try_for_each(|object| {
        let viewer = &*heap.viewer().scope();
        let Some(unmounted) = Unmounted::of(viewer, still, viewer.mutator().handle(object)) else { return Ok(()) };
        visit(unmounted.subject().object, unmounted.subject().calls, Vec::new())
    })
}

/// The records of all frames, and then those of the stack traces that list them.
pub(super) fn stack_records(heap: Snapshot, classes: &Classes, names: &mut Names) -> io::Result<Vec<u8>> {
    let (mut frames, mut traces, mut next_id) = (Vec::new(), Vec::new(), 0);
    traces.record(Record::StackTrace, 12).u32(NO_TRACE).u32(0).u32(0);
    for_each_thread(heap, |number, thread| {
        let depth = thread.calls.frames().count();
        traces.record(Record::StackTrace, 12 + depth * ID_SIZE).u32(NO_TRACE + number).u32(number).u32(depth as u32);
        for frame in thread.calls.frames() {
            next_id += 1;
            put_frame(&mut frames, next_id, frame, classes, names);
            traces.u64(next_id);
        }
        Ok(())
    })?;
    frames.append(&mut traces);
    Ok(frames)
}

fn put_frame(out: &mut Vec<u8>, id: u64, frame: Frame, classes: &Classes, names: &mut Names) {
    let (method, declaration) = (frame.method(), frame.declaration());
    let line = if method.is_native() { NATIVE_LINE } else { frame.line().map_or(UNKNOWN_LINE, i32::from) };
    out.record(Record::Frame, 4 * ID_SIZE + 8).u64(id);
    for name in [method.name(), method.descriptor(), declaration.file().source_file().unwrap_or("Unknown Source")] {
        out.u64(names.id(name));
    }
    out.u32(classes.get(method.class()).serial).u32(line as u32);
}

pub(super) fn write<'a>(out: &mut Segments, heap: Snapshot<'a>, classes: &Classes<'a>) -> io::Result<()> {
    let mut thread_objects = HashSet::new();
    for_each_thread(heap, |number, thread| {
        thread_objects.insert(thread.object.bits());
        out.next()?.item(Item::ThreadRoot).object(thread.object).u32(number).u32(NO_TRACE + number);
        for (depth, frame) in (0..).zip(thread.calls.frames()) {
            for local in held_by(frame, heap, classes) {
                out.next()?.item(Item::FrameRoot).object(local).u32(number).u32(depth);
            }
        }
        for handle in thread.handles {
            out.next()?.item(Item::HandleRoot).u64(handle.bits()).u32(number).u32(NO_FRAME);
        }
        Ok(())
    })?;
    // Each thread's own object is a global too.
    for global in heap.still().globals().into_iter().filter(|object| !thread_objects.contains(&object.bits())) {
        out.next()?.item(Item::GlobalRoot).object(global).u64(0);
    }
    // The classes that are never unloaded, and the constants that they have resolved.
    for object in classes.held_by(Owner::permanent(), heap) {
        let item = if dumped_as_class(object).is_some() { Item::ClassRoot } else { Item::OtherRoot };
        out.next()?.item(item).object(object);
    }
    Ok(())
}

/// A frame holds its variables, and its method's class if that could be unloaded.
fn held_by<'a>(frame: Frame, heap: Snapshot<'a>, classes: &Classes<'a>) -> Vec<Ref<'a>> {
    let (viewer, class) = (heap.viewer().scope(), frame.method().class());
    let mut held: Vec<_> = frame.references(viewer.mutator()).into_iter().map(|it| heap.still().get(it)).collect();
    held.extend((!class.owner().is_permanent()).then(|| classes.get(class).mirror));
    held.sort_by_key(|object| object.bits());
    held.dedup();
    held
}
