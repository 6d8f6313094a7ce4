//! The block functions of MD5, SHA-1, SHA-2 and SHA-3. Padding and buffering stay the JDK's.

use minijvm_heap::{Elements, Primitive, Ref};
use minijvm_loader::Class;

use super::portions::{Progress, for_each_piece, range_of};
use super::typed::{Intrinsics, LongIntrinsics, intrinsics, long_intrinsics};
use crate::fields::{JdkField, Object, fields};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "sun/security/provider/MD5" {
        instance "implCompress" "([BI)V" => |digest: Ref, input: Elements<i8>, at: usize| MD5.one(digest, input, at),
    }
    "sun/security/provider/SHA" {
        instance "implCompress" "([BI)V" => |digest: Ref, input: Elements<i8>, at: usize| SHA1.one(digest, input, at),
    }
    "sun/security/provider/SHA2" {
        instance "implCompress" "([BI)V" => |digest: Ref, input: Elements<i8>, at: usize| SHA256.one(digest, input, at),
    }
    "sun/security/provider/SHA5" {
        instance "implCompress" "([BI)V" => |digest: Ref, input: Elements<i8>, at: usize| SHA512.one(digest, input, at),
    }
    "sun/security/provider/SHA3" { instance "keccak" "()V" => permute }
};

pub(super) const LONG_INTRINSICS: LongIntrinsics = long_intrinsics! {
    "sun/security/provider/DigestBase" { instance "implCompressMultiBlock0" "([BII)I" => compress_many }
};

fields! {
    "sun/security/provider/MD5" { MD5_STATE: Object = "state" }
    "sun/security/provider/SHA" { SHA1_STATE: Object = "state" }
    "sun/security/provider/SHA2" { SHA256_STATE: Object = "state" }
    "sun/security/provider/SHA5" { SHA512_STATE: Object = "state" }
    "sun/security/provider/SHA3" { SHA3_STATE: Object = "state" }
}

/// A digest whose state is `WORDS` words, and which takes blocks of `BLOCK` bytes.
struct Algorithm<Word, const WORDS: usize, const BLOCK: usize> {
    state: &'static JdkField<Object>,
    compress: fn(&mut [Word; WORDS], &[[u8; BLOCK]]),
}

const MD5: Algorithm<u32, 4, 64> = Algorithm { state: &MD5_STATE, compress: md5::block_api::compress };
const SHA1: Algorithm<u32, 5, 64> = Algorithm { state: &SHA1_STATE, compress: sha1::block_api::compress };
const SHA256: Algorithm<u32, 8, 64> = Algorithm { state: &SHA256_STATE, compress: sha2::block_api::compress256 };
const SHA512: Algorithm<u64, 8, 128> = Algorithm { state: &SHA512_STATE, compress: sha2::block_api::compress512 };

impl<Word: Primitive, const WORDS: usize, const BLOCK: usize> Algorithm<Word, WORDS, BLOCK> {
    fn one(&self, digest: Ref, input: Elements<i8>, start: usize) -> Option<()> {
        self.absorb(digest, range_of(input, start, BLOCK)?)
    }

    /// Takes the blocks from `start` on that begin at `last` or before, and gives their end.
    fn many(
        &self,
        progress: &mut Progress,
        digest: Ref,
        input: Elements<i8>,
        start: usize,
        last: usize,
    ) -> Option<usize> {
        let length = (last.checked_sub(start)? / BLOCK + 1) * BLOCK;
        self.absorb(digest, range_of(input, start, length)?.part(progress.next(length))?)?;
        Some(start + length)
    }

    fn absorb(&self, digest: Ref, blocks: Elements<u8>) -> Option<()> {
        let (shared, mut state) = (self.state.read(digest)?.elements()?, [Word::default(); WORDS]);
        shared.read(0, &mut state)?;
        for_each_piece(blocks, |_, piece| {
            (self.compress)(&mut state, piece.as_chunks().0);
            Some(())
        })?;
        shared.write(0, &state)
    }
}

fn compress_many(
    progress: &mut Progress,
    digest: Ref,
    input: Elements<i8>,
    start: usize,
    last: usize,
) -> Option<usize> {
    // The class below `DigestBase` names the family.
    let family = Class::of(digest).ancestry().take_while(|class| !class.name().ends_with("/DigestBase")).last()?;
    match family.name() {
        "sun/security/provider/MD5" => MD5.many(progress, digest, input, start, last),
        "sun/security/provider/SHA" => SHA1.many(progress, digest, input, start, last),
        "sun/security/provider/SHA2" => SHA256.many(progress, digest, input, start, last),
        "sun/security/provider/SHA5" => SHA512.many(progress, digest, input, start, last),
        _ => None,
    }
}

/// Some JDKs keep the state as 25 `long`s, and others as the same 200 bytes.
fn permute(digest: Ref) -> Option<()> {
    let (shared, mut state) = (SHA3_STATE.read(digest)?.elements()?, [0_u64; 25]);
    shared.read(0, &mut state)?;
    keccak::Keccak::new().with_f1600(|permutation| permutation(&mut state));
    shared.write(0, &state)
}
