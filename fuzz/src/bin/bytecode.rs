//! One method's code in a class that is otherwise sound, so that nearly every input reaches the verifier.
//!
//! The input is a byte of options, a handler's start, end and target, and then the code and the stack map.
#![no_main]

const TEXTS: [&str; 14] = [
    "T",
    "java/lang/Object",
    "java/lang/String",
    "[[J",
    "Code",
    "StackMapTable",
    "<init>",
    "()V",
    "run",
    "(IJLjava/lang/String;[I)V",
    "(JLjava/lang/Object;)D",
    "J",
    "[Ljava/lang/String;",
    "java/lang/Runnable",
];
/// The pool index before that of the first text.
const TEXT: u8 = 16;

/// Classes 1 to 5, methods 6 to 8, fields 9 and 10, a string, and five names with types.
#[rustfmt::skip]
const ENTRIES: [&[u8]; TEXT as usize] = [
    &[7, 0, TEXT + 1], &[7, 0, TEXT + 2], &[7, 0, TEXT + 3], &[7, 0, TEXT + 4], &[7, 0, TEXT + 14],
    &[10, 0, 2, 0, 12], &[10, 0, 1, 0, 13], &[11, 0, 5, 0, 14],
    &[9, 0, 1, 0, 15], &[9, 0, 1, 0, 16],
    &[8, 0, TEXT + 1],
    &[12, 0, TEXT + 7, 0, TEXT + 8], &[12, 0, TEXT + 9, 0, TEXT + 11], &[12, 0, TEXT + 9, 0, TEXT + 8],
    &[12, 0, TEXT + 9, 0, TEXT + 12], &[12, 0, TEXT + 9, 0, TEXT + 13],
];

fn words(values: &[u8]) -> Vec<u8> {
    values.iter().flat_map(|&value| [0, value]).collect()
}

fn sized(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32).to_be_bytes(), body].concat()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [options, start, end, target, rest @ ..] = input else { return };
    let (has_stack_map, is_constructor) = (options & 1 != 0, options & 2 != 0);
    let map_length = if has_stack_map { usize::from(options >> 2) } else { 0 };
    let (code, stack_map) = rest.split_at(rest.len().saturating_sub(map_length));
    let handlers = if start < end { words(&[1, *start, *end, *target, 0]) } else { words(&[0]) };
    let body = [words(&[8, 10]), sized(code), handlers, words(&[1, TEXT + 6]), sized(stack_map)].concat();

    let mut class = vec![0xca, 0xfe, 0xba, 0xbe];
    class.extend(words(&[0, if has_stack_map { 52 } else { 49 }, TEXT + TEXTS.len() as u8 + 1]));
    class.extend(ENTRIES.concat());
    class.extend(TEXTS.iter().flat_map(|text| [&[1, 0, text.len() as u8], text.as_bytes()].concat()));
    // A public class with no interfaces or fields, and one public method.
    class.extend(words(&[1, 1, 2, 0, 0, 1, 1, TEXT + if is_constructor { 7 } else { 9 }, TEXT + 10, 1, TEXT + 5]));
    class.extend([sized(&body), words(&[0])].concat());
    minijvm_fuzz::exercise(&class);
});
