//! `java.util.zip.Inflater`, through which every class in a jar comes. `zlib-rs` is quicker than the JDK's zlib.
//!
//! Other threads may write the arrays and buffers, so the decoder works on copies, a piece at a time.

use minijvm_heap::{Elements, Handle};
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::errors;
use zlib_rs::adler32::adler32;
use zlib_rs::{Inflate, InflateError, InflateFlush, Status};

use crate::fields::fields;
use crate::typed_natives::{Natives, Trusted, natives};

/// The address of a [`Stream`], which Java uses under a lock and ends only once.
type Address = Trusted<i64>;
type Size = Trusted<i32>;

pub(super) const NATIVES: Natives = natives! {
    static "init" "(Z)J" => |is_raw: bool| Box::into_raw(Box::new(Stream::new(!is_raw))) as i64,
    static "reset" "(J)V" => |stream: Address| with(stream, Stream::reset),
    static "end" "(J)V" => end,
    static "getAdler" "(J)I" => |stream: Address| with(stream, |stream| stream.checksum as i32),
    static "setDictionary" "(J[BII)V" => |thread: &Thread, stream: Address, array: Handle, start: Size, length: Size| {
        set_dictionary(thread, stream, Bytes::in_array(array, start, length))
    },
    static "setDictionaryBuffer" "(JJI)V" => |thread: &Thread, stream: Address, memory: Address, length: Size| {
        set_dictionary(thread, stream, Bytes::in_memory(memory, length))
    },
    instance "inflateBytesBytes" "(J[BII[BII)J" =>
        |thread: &Thread, this: Handle, stream: Address, input: Handle, from: Size, left: Size, output: Handle, to: Size, room: Size| {
            inflate(thread, this, stream, Bytes::in_array(input, from, left), Bytes::in_array(output, to, room))
        },
    instance "inflateBytesBuffer" "(J[BIIJI)J" =>
        |thread: &Thread, this: Handle, stream: Address, input: Handle, from: Size, left: Size, output: Address, room: Size| {
            inflate(thread, this, stream, Bytes::in_array(input, from, left), Bytes::in_memory(output, room))
        },
    instance "inflateBufferBytes" "(JJI[BII)J" =>
        |thread: &Thread, this: Handle, stream: Address, input: Address, left: Size, output: Handle, to: Size, room: Size| {
            inflate(thread, this, stream, Bytes::in_memory(input, left), Bytes::in_array(output, to, room))
        },
    instance "inflateBufferBuffer" "(JJIJI)J" =>
        |thread: &Thread, this: Handle, stream: Address, input: Address, left: Size, output: Address, room: Size| {
            inflate(thread, this, stream, Bytes::in_memory(input, left), Bytes::in_memory(output, room))
        },
};

fields! { "java/util/zip/Inflater" { INPUT_CONSUMED: i32 = "inputConsumed", OUTPUT_CONSUMED: i32 = "outputConsumed" } }

const WINDOW_BITS: u8 = 15;
const INPUT_PIECE: usize = 8 << 10;
const OUTPUT_PIECE: usize = 16 << 10;

// The result of inflating has the counts of bytes read and written, in 31 bits each, and then these.
const FINISHED: i64 = 1 << 62;
const NEEDS_DICTIONARY: i64 = 1 << 63;

struct Stream {
    decoder: Inflate,
    has_header: bool,
    /// The Adler-32 of the output so far, or of the dictionary that is asked for. A raw stream has none.
    checksum: u32,
    /// Why the data was refused. Each later call says so again.
    fault: Option<&'static str>,
}

impl Stream {
    fn new(has_header: bool) -> Stream {
        Stream { decoder: Inflate::new(has_header, WINDOW_BITS), has_header, checksum: has_header.into(), fault: None }
    }

    fn reset(&mut self) {
        self.decoder.reset(self.has_header);
        (self.checksum, self.fault) = (self.has_header.into(), None);
    }

    /// Gives the counts of bytes read and written too, even if it fails.
    fn decode(&mut self, input: &[u8], output: &mut [u8]) -> (usize, usize, std::result::Result<Status, InflateError>) {
        let (read_before, written_before) = (self.decoder.total_in(), self.decoder.total_out());
        let status = self.decoder.decompress(input, output, InflateFlush::SyncFlush);
        let read = (self.decoder.total_in() - read_before) as usize;
        let written = (self.decoder.total_out() - written_before) as usize;
        self.checksum = match status {
            Err(InflateError::NeedDict { dict_id }) => dict_id,
            _ if self.has_header => adler32(if written_before == 0 { 1 } else { self.checksum }, &output[..written]),
            _ => 0,
        };
        (read, written, status)
    }
}

fn with<T>(stream: Address, work: impl FnOnce(&mut Stream) -> T) -> T {
    // SAFETY: see `Address`.
    work(unsafe { &mut *(stream.get() as *mut Stream) })
}

fn end(stream: Address) {
    // SAFETY: see `Address`.
    drop(unsafe { Box::from_raw(stream.get() as *mut Stream) });
}

/// Part of an array or of a direct buffer.
#[derive(Clone, Copy)]
struct Bytes<'t> {
    array: Option<Handle<'t>>,
    /// An index in the array, or else an address.
    start: usize,
    length: usize,
}

impl<'t> Bytes<'t> {
    fn in_array(array: Handle<'t>, start: Size, length: Size) -> Self {
        Bytes { array: Some(array), start: start.get() as usize, length: length.get() as usize }
    }

    fn in_memory(address: Address, length: Size) -> Self {
        Bytes { array: None, start: address.get() as usize, length: length.get() as usize }
    }

    /// `None` if they are not all there, which takes a thread that moves a buffer while it is inflated.
    fn access(self, thread: &Thread, work: impl FnOnce(Elements<u8>) -> Option<()>) -> Result<()> {
        let done = thread.mutator().hold_still(|still| match self.array {
            Some(array) => work(still.get(array).elements()?.part(self.start..self.start.checked_add(self.length)?)?),
            // SAFETY: the JDK keeps the buffer's memory until the native returns.
            None => work(unsafe { Elements::at(self.start, self.length) }),
        });
        done.ok_or_else(|| thread.throw("java/lang/ArrayIndexOutOfBoundsException", ""))
    }
}

fn set_dictionary(thread: &Thread, stream: Address, bytes: Bytes) -> Result<()> {
    let mut dictionary = Vec::new();
    bytes.access(thread, |bytes| {
        dictionary = bytes.to_vec();
        Some(())
    })?;
    let outcome = with(stream, |stream| stream.decoder.set_dictionary(&dictionary).map_err(|_| stream.fault));
    outcome.map(drop).map_err(|fault| thread.throw(errors::ILLEGAL_ARGUMENT, fault.unwrap_or_default()))
}

fn inflate(thread: &Thread, this: Handle, stream: Address, input: Bytes, output: Bytes) -> Result<i64> {
    let (mut input_copy, mut output_copy) = ([0; INPUT_PIECE], [0; OUTPUT_PIECE]);
    let (mut read, mut written) = (0, 0);
    let flags = loop {
        let room = &mut output_copy[..OUTPUT_PIECE.min(output.length - written)];
        // Little room needs little input, however much there is.
        let piece = &mut input_copy[..INPUT_PIECE.min(input.length - read).min(room.len() + 256)];
        input.access(thread, |input| input.read(read, piece))?;
        let (taken, made, status) = with(stream, |stream| stream.decode(piece, room));
        output.access(thread, |output| output.write(written, &room[..made]))?;
        read += taken;
        written += made;
        let wants_more_input = taken == piece.len() && read < input.length;
        let wants_more_room = made == room.len() && written < output.length;
        match status {
            Ok(Status::StreamEnd) => break FINISHED,
            Ok(_) if wants_more_input || wants_more_room => thread.mutator().safepoint(),
            Ok(_) => break 0,
            Err(InflateError::NeedDict { .. }) => break NEEDS_DICTIONARY,
            Err(_) => {
                INPUT_CONSUMED.set(this, read as i32);
                OUTPUT_CONSUMED.set(this, written as i32);
                let fault = with(stream, |it| *it.fault.get_or_insert(it.decoder.error_message().unwrap_or_default()));
                return Err(thread.throw("java/util/zip/DataFormatException", fault));
            }
        }
    };
    Ok(flags | (written as i64) << 31 | read as i64)
}
