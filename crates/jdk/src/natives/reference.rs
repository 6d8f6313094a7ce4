//! `java.lang.ref.Reference` and `PhantomReference`. The collector's side is in `minijvm_heap`.

use minijvm_heap::{Handle, has_pending_references};
use minijvm_interpreter::{Leaf, Thread};

use crate::fields::fields;
use crate::typed_natives::{Natives, natives};

fields! { "java/lang/ref/Reference" { REFERENT: Object = "referent" } }

pub(super) const NATIVES: Natives = natives! {
    static "getAndClearReferencePendingList" "()Ljava/lang/ref/Reference;" => take_pending,
    static "hasReferencePendingList" "()Z" => has_pending_references,
    static "waitForReferencePendingList" "()V" => |thread: &Thread| thread.mutator().wait_for_pending_references(),
    instance "get0" "()Ljava/lang/Object;" => referent,
    instance "refersTo0" "(Ljava/lang/Object;)Z" => refers_to,
    instance "clear0" "()V" => |this: Handle| REFERENT.set_object(this, None),
};

fn take_pending(thread: &Thread) -> Option<Handle<'_>> {
    thread.mutator().take_pending_references()
}

fn referent<'t>(thread: &'t Thread, this: Handle<'t>) -> Option<Handle<'t>> {
    REFERENT.object(thread, this)
}

fn refers_to(thread: &Thread, this: Handle, object: Option<Handle>) -> bool {
    Leaf::enter(thread, |leaf| REFERENT.read(leaf.still().get(this)) == object.map(|object| leaf.still().get(object)))
}
