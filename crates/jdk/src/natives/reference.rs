//! `java.lang.ref.Reference` and `PhantomReference`. The collector's side is in `minijvm_heap`.

use minijvm_heap::{Handle, has_pending_references};
use minijvm_interpreter::{Args, Result, Thread, Value};

use super::Natives;
use crate::fields::fields;

fields! { "java/lang/ref/Reference" { REFERENT = "referent" } }

pub(super) const NATIVES: Natives = &[
    ("getAndClearReferencePendingList", "()Ljava/lang/ref/Reference;", |thread, _| {
        Ok(thread.mutator().take_pending_references().into())
    }),
    ("hasReferencePendingList", "()Z", |_, _| Ok(has_pending_references().into())),
    ("waitForReferencePendingList", "()V", wait_for_pending),
    ("refersTo0", "(Ljava/lang/Object;)Z", refers_to),
    ("clear0", "()V", clear),
];

fn wait_for_pending(thread: &Thread, _: Args) -> Result<Value> {
    thread.mutator().wait_for_pending_references();
    Ok(Value::Void)
}

fn refers_to(_: &Thread, args: Args) -> Result<Value> {
    Ok((args.this().raw().get_ref(REFERENT.offset()) == args.object(1).map(Handle::raw)).into())
}

fn clear(_: &Thread, args: Args) -> Result<Value> {
    REFERENT.set_object(args.this(), None);
    Ok(Value::Void)
}
