//! How strongly an access of `Unsafe` is ordered, which the end of its name tells.

use std::sync::atomic::Ordering;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Mode {
    /// Like `Opaque`, but the address may be unaligned.
    Plain,
    Opaque,
    Acquire,
    Release,
    Volatile,
}

impl Mode {
    /// Splits a name such as `getAndAddRelease`. With no suffix, a load or store is plain and an update is volatile.
    pub(super) fn split(name: &str) -> (&str, Mode) {
        const SUFFIXES: [(&str, Mode); 6] = [
            ("Plain", Mode::Plain),
            ("Unaligned", Mode::Plain),
            ("Opaque", Mode::Opaque),
            ("Acquire", Mode::Acquire),
            ("Release", Mode::Release),
            ("Volatile", Mode::Volatile),
        ];
        let suffixed = SUFFIXES.into_iter().find_map(|(suffix, mode)| Some((name.strip_suffix(suffix)?, mode)));
        suffixed.unwrap_or((name, if matches!(name, "get" | "set" | "put") { Mode::Plain } else { Mode::Volatile }))
    }

    /// Also that of a compare-and-set that fails.
    #[inline(always)]
    pub(super) fn of_load(self) -> Ordering {
        if self == Mode::Release { Ordering::Relaxed } else { self.of_update() }
    }

    #[inline(always)]
    pub(super) fn of_store(self) -> Ordering {
        if self == Mode::Acquire { Ordering::Relaxed } else { self.of_update() }
    }

    #[inline(always)]
    pub(super) fn of_update(self) -> Ordering {
        match self {
            Mode::Plain | Mode::Opaque => Ordering::Relaxed,
            Mode::Acquire => Ordering::Acquire,
            Mode::Release => Ordering::Release,
            Mode::Volatile => Ordering::SeqCst,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Mode;

    #[test]
    fn a_name_with_no_suffix_is_volatile_only_if_it_updates() {
        assert_eq!(Mode::split("get"), ("get", Mode::Plain));
        assert_eq!(Mode::split("getVolatile"), ("get", Mode::Volatile));
        assert_eq!(Mode::split("setRelease"), ("set", Mode::Release));
        assert_eq!(Mode::split("getAndAdd"), ("getAndAdd", Mode::Volatile));
        assert_eq!(Mode::split("weakCompareAndSet"), ("weakCompareAndSet", Mode::Volatile));
        assert_eq!(Mode::split("weakCompareAndSetPlain"), ("weakCompareAndSet", Mode::Plain));
    }
}
