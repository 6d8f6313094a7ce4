//! The sequences of instructions that have a fused handler, as operations and modes.

/// Calls the macro `$consumer` with all sequences.
macro_rules! sequences {
    ($consumer:ident) => {
        $consumer! {
            AddInt 4, IfLtInt 2;
        }
    };
}

pub(crate) use sequences;
