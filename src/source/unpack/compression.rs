//! The compression layers, each under the limit on expansion.

use super::bounded::Bounded;
use crate::source::budget::Budget;
use crate::source::error::ReadError;
use crate::source::etcd::backup_name::BackupName;
use std::io::{self, BufRead, BufReader, Read};

const BUFFER: usize = 256 << 10;
/// A stream may ask for any window. These are ample for what the usual tools write at their strongest.
const XZ_MEMORY_KB: u32 = 200 << 10;
const ZSTD_WINDOW: u64 = 128 << 20;

/// A way to compress.
#[derive(Clone, Copy)]
pub enum Format {
    Gzip,
    Xz,
    Zstd,
    Bzip2,
    Zlib,
    Lzw,
}

pub fn by_bytes(head: &[u8]) -> Option<Format> {
    match head {
        [0x1f, 0x8b, ..] => Some(Format::Gzip),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Format::Xz),
        // The second is a skippable frame, with which pzstd opens.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Format::Zstd),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Format::Bzip2),
        _ => None,
    }
}

/// Gardener's etcd backups have two formats with no signature.
pub fn by_name(name: &str, head: &[u8]) -> Option<Format> {
    match BackupName::find(name) {
        Some(backup) if backup.suffix == ".zlib" => Some(Format::Zlib),
        Some(backup) if backup.suffix == ".Z" => Some(Format::Lzw),
        // One that has lost its name must still be seen for what it is.
        _ if name.ends_with(".zlib") && head.starts_with(b"\x78\x9c") => Some(Format::Zlib),
        _ => None,
    }
}

/// Hands the unpacked stream to `read`, then reads it to its end, where its checksum is.
pub fn unpack(
    format: Format,
    packed: &mut dyn Read,
    budget: &Budget,
    read: impl FnOnce(&mut dyn Read) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let decoder = decoder(format, BufReader::with_capacity(32 << 10, packed));
    let mut unpacked = BufReader::with_capacity(BUFFER, Bounded::new(decoder, budget));
    read(&mut unpacked)?;
    io::copy(&mut unpacked, &mut io::sink())?;
    Ok(())
}

fn decoder<'r>(format: Format, packed: impl BufRead + 'r) -> Box<dyn Read + 'r> {
    match format {
        Format::Gzip => Box::new(Members {
            decoder: Some(flate2::bufread::GzDecoder::new(packed)),
        }),
        Format::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(
            packed,
            true,
            XZ_MEMORY_KB,
        )),
        Format::Zstd => Box::new(Frames {
            source: packed,
            decoder: ruzstd::decoding::FrameDecoder::new(),
            open: false,
        }),
        Format::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
        Format::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        Format::Lzw => Box::new(Lzw {
            source: packed,
            decoder: weezl::decode::Decoder::new(weezl::BitOrder::Lsb, 8),
        }),
    }
}

/// Gzip members in a row. As gzip does, it lets the padding of a tape or a mail follow the last.
struct Members<R> {
    decoder: Option<flate2::bufread::GzDecoder<R>>,
}

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let read = decoder.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            let is_padding = |byte: &u8| *byte == 0 || byte.is_ascii_whitespace();
            if decoder.get_mut().fill_buf()?.iter().all(is_padding) {
                self.decoder = None;
            }
            let rest = self.decoder.take().map(|done| done.into_inner());
            self.decoder = rest.map(flate2::bufread::GzDecoder::new);
        }
        Ok(0)
    }
}

/// Zstandard frames in a row. The decoder by itself stops after one.
struct Frames<R> {
    source: R,
    decoder: ruzstd::decoding::FrameDecoder,
    open: bool,
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use ruzstd::decoding::BlockDecodingStrategy::UptoBlocks;
        use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
        loop {
            if !self.open {
                if self.source.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.decoder.set_max_window_size(ZSTD_WINDOW);
                match self.decoder.reset(&mut self.source) {
                    Ok(()) => self.open = true,
                    Err(FrameDecoderError::ReadFrameHeaderError(
                        ReadFrameHeaderError::SkipFrame { length, .. },
                    )) => {
                        io::copy(&mut (&mut self.source).take(length.into()), &mut io::sink())?;
                    }
                    Err(error) => return Err(io::Error::other(format!("zstd: {error}"))),
                }
            } else if self.decoder.can_collect() > 0 {
                return self.decoder.read(buffer);
            } else if !self.decoder.is_finished() {
                self.decoder
                    .decode_blocks(&mut self.source, UptoBlocks(1))
                    .map_err(|_| io::Error::other("the zstd stream is cut or corrupt"))?;
            } else if self
                .decoder
                .get_checksum_from_data()
                .is_some_and(|sum| Some(sum) != self.decoder.get_calculated_checksum())
            {
                return Err(io::Error::other("a zstd frame does not match its checksum"));
            } else {
                self.open = false;
            }
        }
    }
}

struct Lzw<R> {
    source: R,
    decoder: weezl::decode::Decoder,
}

impl<R: BufRead> Read for Lzw<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.decoder.has_ended() && !buffer.is_empty() {
            let step = self.decoder.decode_bytes(self.source.fill_buf()?, buffer);
            self.source.consume(step.consumed_in);
            match step.status.map_err(io::Error::other)? {
                _ if step.consumed_out > 0 => return Ok(step.consumed_out),
                weezl::LzwStatus::NoProgress => return Err(io::ErrorKind::UnexpectedEof.into()),
                _ => {}
            }
        }
        Ok(0)
    }
}
