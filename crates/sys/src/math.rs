//! Arithmetic that the processor does better than the C library.

pub use crate::arch::log10;

#[cfg(test)]
mod tests {
    use super::log10;

    #[test]
    fn logarithms_of_powers_of_ten_are_exact() {
        assert_eq!([1.0, 1e3, 1e22, 0.0].map(log10), [0.0, 3.0, 22.0, f64::NEG_INFINITY]);
        assert!(log10(-1.0).is_nan());
    }
}
