//! The inner loops of `BigInteger`, whose magnitudes are arrays of 32-bit words, the most significant first.
//!
//! Each declines a job that would hold up a safepoint for more than about a millisecond.

use minijvm_classfile::Kind;
use minijvm_heap::{Elements, Ref};
use minijvm_interpreter::Leaf;

use super::limbs::{self, Limbs};
use super::typed::{Intrinsics, Nullable, intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/math/BigInteger" {
        static "add" "([I[I)[I" => add,
        static "subtract" "([I[I)[I" => subtract,
        static "multiplyToLen" "([II[II[I)[I" => multiply,
        static "squareToLen" "([II[I)[I" => square,
        static "implMulAdd" "([I[IIII)I" => add_product,
        static "destructiveMulAdd" "([III)V" => scale_and_add,
        static "implMontgomeryMultiply" "([I[I[IIJ[I)[I" => montgomery_multiply,
        static "implMontgomerySquare" "([I[IIJ[I)[I" => montgomery_square,
        static "shiftLeftImplWorker" "([I[IIII)V" => shift_left,
        static "shiftRightImplWorker" "([I[IIII)V" => shift_right,
    }
    "java/math/MutableBigInteger" { instance "mulsub" "([I[IIII)I" => subtract_product }
};

type Magnitude<'a> = Elements<'a, i32>;
type Words<'a> = Elements<'a, u32>;

/// The most words in one pass, and the most pairs of them in a product.
const MOST_WORDS: usize = 1 << 20;
const MOST_PAIRS: usize = 1 << 22;

/// `length` words from `start` on: at least one, and not too many.
#[inline(always)]
fn words(magnitude: Magnitude<'_>, start: usize, length: usize) -> Option<Words<'_>> {
    magnitude.view().part(start..start + length).filter(|_| (1..=MOST_WORDS).contains(&length))
}

fn new_magnitude(leaf: Leaf<'_>, length: usize) -> Option<Ref<'_>> {
    leaf.still().new_array(leaf.registry().primitive_array(Kind::Int).shape(), length)
}

/// The word of this significance, which is zero above the first.
#[inline(always)]
fn word(words: Words, place: usize) -> u32 {
    words.get(words.len().wrapping_sub(place + 1)).unwrap_or(0)
}

/// Sets each word of `target`, from the least significant on, to the low half of what `term` gives for its place plus
/// the high half from the place before. Gives the last high half, with its sign.
#[inline(always)]
fn propagate(target: Words, term: impl Fn(usize) -> i128) -> i64 {
    let mut carry = 0;
    for place in 0..target.len() {
        let total = term(place) + i128::from(carry);
        target.set(target.len() - 1 - place, total as u32);
        carry = (total >> 32) as i64;
    }
    carry
}

#[inline(always)]
fn times(word: u32, factor: i32) -> i128 {
    (u64::from(word) * u64::from(factor as u32)).into()
}

fn add<'a>(leaf: Leaf<'a>, first: Magnitude, second: Magnitude) -> Option<Ref<'a>> {
    let (first, second) = (words(first, 0, first.len())?, words(second, 0, second.len())?);
    let length = first.len().max(second.len());
    let sum = new_magnitude(leaf, length)?;
    let carry = propagate(sum.elements()?, |place| i128::from(word(first, place)) + i128::from(word(second, place)));
    if carry == 0 {
        return Some(sum);
    }
    let longer = new_magnitude(leaf, length + 1)?;
    longer.elements()?.set(0, 1_u32)?;
    leaf.copy_elements(sum, 0..length, longer, 1).map(|()| longer)
}

fn subtract<'a>(leaf: Leaf<'a>, large: Magnitude, small: Magnitude) -> Option<Ref<'a>> {
    let large = words(large, 0, large.len())?;
    let small = words(small, 0, small.len()).filter(|small| small.len() <= large.len())?;
    let difference = new_magnitude(leaf, large.len())?;
    propagate(difference.elements()?, |place| i128::from(word(large, place)) - i128::from(word(small, place)));
    Some(difference)
}

/// Adds `number * factor` to the words of `sum` above its lowest `skipped`, and gives the carry.
fn add_product(sum: Magnitude, number: Magnitude, skipped: usize, length: usize, factor: i32) -> Option<i32> {
    let (sum, number) = (words(sum, sum.len().checked_sub(skipped + length)?, length)?, words(number, 0, length)?);
    Some(propagate(sum, |place| i128::from(word(sum, place)) + times(word(number, place), factor)) as i32)
}

/// A step of long division: takes `divisor * factor` from the words of `rest` after index `top`, and gives the borrow.
fn subtract_product(
    _: Ref,
    rest: Magnitude,
    divisor: Magnitude,
    factor: i32,
    length: usize,
    top: usize,
) -> Option<i32> {
    let (rest, divisor) = (words(rest, top + 1, length)?, words(divisor, 0, length)?);
    Some(-propagate(rest, |place| i128::from(word(rest, place)) - times(word(divisor, place), factor)) as i32)
}

/// A step of parsing.
fn scale_and_add(number: Magnitude, factor: i32, addend: i32) -> Option<()> {
    let number = words(number, 0, number.len())?;
    propagate(number, |place| times(word(number, place), factor) + if place == 0 { times(1, addend) } else { 0 });
    Some(())
}

fn limbs_of(words: Words) -> Limbs {
    let limb = |index: usize| u64::from(word(words, 2 * index + 1)) << 32 | u64::from(word(words, 2 * index));
    (0..words.len().div_ceil(2)).map(limb).collect()
}

/// Writes the lowest `length` words of a number to the start of `array`.
fn store<'a>(limbs: &[u64], array: Ref<'a>, length: usize) -> Option<Ref<'a>> {
    let target = array.elements::<u32>()?.part(0..length)?;
    for place in 0..length {
        target.set(length - 1 - place, (limbs[place / 2] >> (place % 2 * 32)) as u32);
    }
    Some(array)
}

/// The product goes to `spare` if that is just long enough, and else to a new array.
fn multiply<'a>(
    leaf: Leaf<'a>,
    first: Magnitude,
    first_length: usize,
    second: Magnitude,
    second_length: usize,
    Nullable(spare): Nullable<Ref<'a>>,
) -> Option<Ref<'a>> {
    let (first, second) = (words(first, 0, first_length)?, words(second, 0, second_length)?);
    let (length, room) = (first_length + second_length, spare.and_then(Ref::array_length).unwrap_or(0));
    if first_length * second_length > MOST_PAIRS || room > length {
        return None;
    }
    let array = spare.filter(|_| room == length).or_else(|| new_magnitude(leaf, length))?;
    store(&limbs::product(&limbs_of(first), &limbs_of(second)), array, length)
}

fn square<'a>(leaf: Leaf<'a>, number: Magnitude, length: usize, spare: Nullable<Ref<'a>>) -> Option<Ref<'a>> {
    multiply(leaf, number, length, number, length, spare)
}

/// The JDK calls it with an even length of at most 512, and reads only that many words of the result.
fn montgomery_multiply<'a>(
    first: Magnitude,
    second: Magnitude,
    modulus: Magnitude,
    length: usize,
    inverse: i64,
    result: Ref<'a>,
) -> Option<Ref<'a>> {
    if !length.is_multiple_of(2) || length * length > MOST_PAIRS {
        return None;
    }
    let mut product = limbs::product(&limbs_of(words(first, 0, length)?), &limbs_of(words(second, 0, length)?));
    store(limbs::reduce(&mut product, &limbs_of(words(modulus, 0, length)?), inverse as u64), result, length)
}

fn montgomery_square<'a>(
    number: Magnitude,
    modulus: Magnitude,
    length: usize,
    inverse: i64,
    result: Ref<'a>,
) -> Option<Ref<'a>> {
    montgomery_multiply(number, number, modulus, length, inverse, result)
}

/// The 32 bits that lie `bits` above the low end of the two words from `index` on.
#[inline(always)]
fn window(words: Words, index: usize, bits: usize) -> Option<u32> {
    Some(((u64::from(words.get(index)?) << 32 | u64::from(words.get(index + 1)?)) >> bits) as u32)
}

/// Shifts write `count` words from `to` on, out of one more. Their order lets `target` be `source`.
fn shift_left(target: Magnitude, source: Magnitude, to: usize, bits: usize, count: usize) -> Option<()> {
    let source = words(source, 0, count + 1).filter(|_| (1..32).contains(&bits))?;
    let target = words(target, to, count)?;
    (0..count).try_for_each(|index| target.set(index, window(source, index, 32 - bits)?))
}

fn shift_right(target: Magnitude, source: Magnitude, to: usize, bits: usize, count: usize) -> Option<()> {
    let source = words(source, 0, count + 1).filter(|_| (1..32).contains(&bits) && to <= 1)?;
    let target = words(target, to, count)?;
    (0..count).rev().try_for_each(|index| target.set(index, window(source, index, bits)?))
}
