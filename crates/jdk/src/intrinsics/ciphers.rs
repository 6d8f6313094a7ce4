//! AES, the loops of its modes, and the hash of GCM.

use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use aes::{Aes128Dec, Aes128Enc, Aes192Dec, Aes192Enc, Aes256Dec, Aes256Enc};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use minijvm_heap::{Elements, Ref};
use minijvm_loader::Class;

use super::portions::{Progress, for_each_piece, range_of};
use super::typed::{Intrinsics, LongIntrinsics, intrinsics, long_intrinsics};
use crate::fields::{JdkField, Object, fields};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "com/sun/crypto/provider/AESCrypt" {
        instance "encryptBlock" "([BI[BI)V" => one_block::<ENCRYPT>,
        instance "decryptBlock" "([BI[BI)V" => one_block::<DECRYPT>,
    }
};

pub(super) const LONG_INTRINSICS: LongIntrinsics = long_intrinsics! {
    "com/sun/crypto/provider/CounterMode" { instance "implCrypt" "([BII[BI)I" => counter_mode }
    "com/sun/crypto/provider/CipherBlockChaining" {
        instance "implEncrypt" "([BII[BI)I" => encrypt_chained,
        instance "implDecrypt" "([BII[BI)I" => decrypt_chained,
    }
    "com/sun/crypto/provider/ElectronicCodeBook" {
        instance "implECBEncrypt" "([BII[BI)I" => each_block::<ENCRYPT>,
        instance "implECBDecrypt" "([BII[BI)I" => each_block::<DECRYPT>,
    }
    "com/sun/crypto/provider/GHASH" { static "processBlocks" "([BII[J[J)V" => galois_hash }
};

fields! {
    "com/sun/crypto/provider/AESCrypt" {
        KEY: Object = "lastKey",
        SCHEDULES: Object = "sessionK",
        SCHEDULE_IN_USE: Object = "K",
    }
    "com/sun/crypto/provider/FeedbackCipher" { CIPHER: Object = "embeddedCipher" }
    "com/sun/crypto/provider/CounterMode" {
        COUNTER: Object = "counter",
        PAD: Object = "encryptedCounter",
        PAD_USED: i32 = "used",
    }
    "com/sun/crypto/provider/CipherBlockChaining" { PREVIOUS: Object = "r" }
}

const BLOCK: usize = 16;
type Block = [u8; BLOCK];
/// How many blocks a mode hands to the cipher at once.
const BATCH: usize = 64;

/// The directions, as the JDK numbers its two key schedules.
const ENCRYPT: usize = 0;
const DECRYPT: usize = 1;

/// Encrypts or decrypts blocks in place.
type Cipher<'c> = &'c dyn Fn(&mut [Block]);

/// Lends `work` the cipher that `object` stands for, if that is AES and was set up for this direction.
fn with_cipher(object: Ref, direction: usize, work: impl FnOnce(Cipher) -> Option<()>) -> Option<()> {
    if Class::of(object).name() != "com/sun/crypto/provider/AESCrypt"
        || SCHEDULES.read(object)?.element(direction)? != SCHEDULE_IN_USE.read(object)
    {
        return None;
    }
    let (shared, mut room) = (KEY.read(object)?.elements::<u8>()?, [0; 32]);
    let key = room.get_mut(..shared.len())?;
    shared.read(0, key)?;
    macro_rules! lend {
        ($cipher:ident, $method:ident) => {{
            let cipher = $cipher::new_from_slice(key).ok()?;
            work(&|blocks| cipher.$method(aes::Block::cast_slice_from_core_mut(blocks)))
        }};
    }
    match (direction, key.len()) {
        (ENCRYPT, 16) => lend!(Aes128Enc, encrypt_blocks),
        (ENCRYPT, 24) => lend!(Aes192Enc, encrypt_blocks),
        (ENCRYPT, _) => lend!(Aes256Enc, encrypt_blocks),
        (_, 16) => lend!(Aes128Dec, decrypt_blocks),
        (_, 24) => lend!(Aes192Dec, decrypt_blocks),
        (_, _) => lend!(Aes256Dec, decrypt_blocks),
    }
}

fn one_block<const DIRECTION: usize>(
    object: Ref,
    input: Elements<i8>,
    from: usize,
    output: Elements<i8>,
    to: usize,
) -> Option<()> {
    let mut block = [input.view().chunk(from)?];
    with_cipher(object, DIRECTION, |cipher| {
        cipher(&mut block);
        output.view().set_chunk(to, block[0])
    })
}

/// The next portion of a mode's input and output. Declines if the output would overwrite input that is yet to be read.
fn next_portions<'a>(
    progress: &mut Progress,
    (input, from): (Elements<'a, i8>, usize),
    (output, to): (Elements<'a, i8>, usize),
    length: usize,
) -> Option<(Elements<'a, u8>, Elements<'a, u8>)> {
    if input.is_same(output) && from < to && to < from + length {
        return None;
    }
    let portion = progress.next(length);
    Some((range_of(input, from, length)?.part(portion.clone())?, range_of(output, to, length)?.part(portion)?))
}

/// The block that a mode keeps in a field, and a copy of it.
fn kept_block<'a>(field: &JdkField<Object>, mode: Ref<'a>) -> Option<(Elements<'a, u8>, Block)> {
    let shared = field.read(mode)?.elements()?;
    Some((shared, shared.chunk(0)?))
}

#[inline(always)]
fn xor(bytes: &mut [u8], pad: &[u8]) {
    bytes.iter_mut().zip(pad).for_each(|(byte, pad)| *byte ^= pad);
}

/// Each encrypted value of a counter is the pad for 16 bytes. What is left of the last one serves the next call.
fn counter_mode(
    progress: &mut Progress,
    mode: Ref,
    input: Elements<i8>,
    from: usize,
    length: usize,
    output: Elements<i8>,
    to: usize,
) -> Option<usize> {
    let (input, output) = next_portions(progress, (input, from), (output, to), length)?;
    let (shared_counter, counter) = kept_block(&COUNTER, mode)?;
    let (shared_pad, mut pad) = kept_block(&PAD, mode)?;
    let mut counter = u128::from_be_bytes(counter);
    let mut used = usize::try_from(PAD_USED.get(mode)).ok()?.min(BLOCK);
    with_cipher(CIPHER.read(mode)?, ENCRYPT, |encrypt| {
        let mut pads = [[0; BLOCK]; BATCH];
        for_each_piece(input, |offset, piece| {
            let (head, rest) = piece.split_at_mut(piece.len().min(BLOCK - used));
            xor(head, &pad[used..]);
            used += head.len();
            for batch in rest.chunks_mut(BATCH * BLOCK) {
                let pads = &mut pads[..batch.len().div_ceil(BLOCK)];
                for next in pads.iter_mut() {
                    *next = counter.to_be_bytes();
                    counter = counter.wrapping_add(1);
                }
                encrypt(pads);
                xor(batch, pads.as_flattened());
                pad = *pads.last()?;
                used = (batch.len() - 1) % BLOCK + 1;
            }
            output.write(offset, piece)
        })
    })?;
    PAD_USED.set(mode, used as i32);
    shared_counter.set_chunk(0, counter.to_be_bytes())?;
    shared_pad.set_chunk(0, pad).map(|()| length)
}

fn each_block<const DIRECTION: usize>(
    progress: &mut Progress,
    mode: Ref,
    input: Elements<i8>,
    from: usize,
    length: usize,
    output: Elements<i8>,
    to: usize,
) -> Option<usize> {
    let (input, output) = next_portions(progress, (input, from), (output, to), whole_blocks(length)?)?;
    with_cipher(CIPHER.read(mode)?, DIRECTION, |cipher| {
        for_each_piece(input, |offset, piece| {
            cipher(piece.as_chunks_mut().0);
            output.write(offset, piece)
        })
    })?;
    Some(length)
}

fn encrypt_chained(
    progress: &mut Progress,
    mode: Ref,
    input: Elements<i8>,
    from: usize,
    length: usize,
    output: Elements<i8>,
    to: usize,
) -> Option<usize> {
    let portions = next_portions(progress, (input, from), (output, to), whole_blocks(length)?)?;
    chain(mode, ENCRYPT, portions, |encrypt, previous, blocks| {
        for block in blocks {
            xor(block, previous);
            encrypt(std::slice::from_mut(block));
            *previous = *block;
        }
    })?;
    Some(length)
}

fn decrypt_chained(
    progress: &mut Progress,
    mode: Ref,
    input: Elements<i8>,
    from: usize,
    length: usize,
    output: Elements<i8>,
    to: usize,
) -> Option<usize> {
    let portions = next_portions(progress, (input, from), (output, to), whole_blocks(length)?)?;
    chain(mode, DECRYPT, portions, |decrypt, previous, blocks| {
        let mut encrypted = [[0; BLOCK]; BATCH];
        encrypted[..blocks.len()].copy_from_slice(blocks);
        decrypt(blocks);
        for (block, encrypted) in blocks.iter_mut().zip(encrypted) {
            xor(block, previous);
            *previous = encrypted;
        }
    })?;
    Some(length)
}

fn whole_blocks(length: usize) -> Option<usize> {
    length.is_multiple_of(BLOCK).then_some(length)
}

/// Has `convert` change each batch of blocks in place, and keep up the block of cipher text that came before.
fn chain(
    mode: Ref,
    direction: usize,
    (input, output): (Elements<u8>, Elements<u8>),
    convert: impl Fn(Cipher, &mut Block, &mut [Block]),
) -> Option<()> {
    let (shared, mut previous) = kept_block(&PREVIOUS, mode)?;
    with_cipher(CIPHER.read(mode)?, direction, |cipher| {
        for_each_piece(input, |offset, piece| {
            piece.as_chunks_mut().0.chunks_mut(BATCH).for_each(|batch| convert(cipher, &mut previous, batch));
            output.write(offset, piece)
        })
    })?;
    shared.set_chunk(0, previous)
}

/// The JDK keeps the state and the key as two big-endian `long`s each.
fn galois_hash(
    progress: &mut Progress,
    input: Elements<i8>,
    from: usize,
    blocks: usize,
    state: Elements<i64>,
    key: Elements<i64>,
) -> Option<()> {
    let block_of = |halves: Elements<i64>| halves.chunk::<2>(0)?.map(i64::to_be_bytes).as_flattened().try_into().ok();
    let (so_far, key): (Block, Block) = (block_of(state)?, block_of(key)?);
    let input = range_of(input, from, blocks * BLOCK).filter(|input| !input.is_empty())?;
    let mut hash = GHash::new(&key.into());
    for_each_piece(input.part(progress.next(input.len()))?, |offset, piece| {
        // The crate starts from zero. Adding the state to the first block comes to the same as starting from that.
        if offset == 0 {
            xor(piece, &so_far);
        }
        hash.update_padded(piece);
        Some(())
    })?;
    let result = u128::from_be_bytes(hash.finalize().into());
    state.set_chunk(0, [(result >> 64) as i64, result as i64])
}
