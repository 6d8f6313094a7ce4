//! The calling convention, checked against the compiler's own, with more arguments than there are registers.

use minijvm_sys::c_call::{Call, Registers, VaList, upcall};
use minijvm_sys::variadic;

/// Reads the arguments as the digits of a number, so that one in the wrong place shows.
fn number(digits: &[f64]) -> f64 {
    digits.iter().fold(0.0, |number, digit| number * 2.0 + digit)
}

fn counted_to(last: u32) -> f64 {
    number(&(1..=last).map(f64::from).collect::<Vec<_>>())
}

#[rustfmt::skip]
extern "C" fn mixed(
    a: i32, b: f64, c: i32, d: f64, e: i32, f: f64, g: i32, h: f64, i: i32, j: f64, k: i32, l: f64, m: i32, n: f64,
    o: i32, p: f64, q: i32, r: f64,
) -> f64 {
    let [a, c, e, g, i, k, m, o, q] = [a, c, e, g, i, k, m, o, q].map(f64::from);
    number(&[a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r])
}

/// 1, 2.0, 3, 4.0 and so on.
fn push_alternating(call: &mut Call, numbers: std::ops::RangeInclusive<u32>) {
    for number in numbers {
        if number % 2 == 1 {
            call.push_integer(number.into());
        } else {
            call.push_float(f64::from(number).to_bits());
        }
    }
}

#[test]
fn pushed_arguments_reach_their_parameters() {
    // A function ignores arguments that it didn't ask for. An odd one more tests the stack's alignment.
    for last in [18, 19] {
        let mut call = Call::default();
        push_alternating(&mut call, 1..=last);
        // SAFETY: the arguments are those of `mixed`.
        unsafe { call.run(mixed as *const () as usize) };
        assert_eq!(f64::from_bits(call.float_result()), counted_to(18));
    }
}

#[test]
fn a_variadic_function_reads_registers_and_then_the_stack() {
    extern "C" fn read_pairs(pairs: u64, _: u64, _: u64, list: &VaList) -> f64 {
        let mut list = *list;
        // SAFETY: the caller passes that many pairs.
        let digits = (0..pairs).flat_map(|_| unsafe { [list.next_integer() as f64, list.next_double()] });
        number(&digits.collect::<Vec<_>>())
    }
    variadic!(fn pairs, named: 3, target: read_pairs);

    let mut call = Call::default();
    for named in [12, 0, 0] {
        call.push_integer(named);
    }
    push_alternating(&mut call, 1..=24);
    // SAFETY: the arguments are those that `read_pairs` reads.
    unsafe { call.run(pairs as *const () as usize) };
    assert_eq!(f64::from_bits(call.float_result()), counted_to(24));
}

#[test]
fn an_upcall_knows_its_entry_point_and_its_arguments() {
    unsafe fn handler(index: usize, registers: &mut Registers, stack: *const u64) {
        // SAFETY: the test passes a word on the stack.
        registers.integers[0] = index as u64 + unsafe { stack.read() };
        registers.vectors[0] = registers.vectors[1];
    }
    upcall::install(handler);
    for index in [0, 1, upcall::ENTRIES - 1] {
        let mut call = Call::default();
        push_alternating(&mut call, 1..=4);
        call.set_stack_word(0, 10_000);
        // SAFETY: the handler reads only what is passed.
        unsafe { call.run(upcall::entry(index)) };
        assert_eq!((call.integer_result(), call.float_result()), (10_000 + index as u64, 4.0_f64.to_bits()));
    }
}
