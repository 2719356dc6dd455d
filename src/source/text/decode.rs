//! From bytes as they were saved to clean lines of text, and back.

use super::clean::{clean, is_clean};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, BufRead, BufReader, Read};

const CHUNK: usize = 64 << 10;

/// The one place where bytes become text: UTF-8, unless a byte order mark says UTF-16.
fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// The clean text of a whole file.
pub fn to_text(mut bytes: &[u8]) -> io::Result<String> {
    let (mut decoder, mut text) = (Decoder::new(&mut bytes), Vec::new());
    while decoder.more(&mut text)? {}
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// A stream of clean text.
pub struct Decoder<'d>(BufReader<Box<dyn Read + 'd>>);

impl<'d> Decoder<'d> {
    pub fn new(stream: &'d mut dyn Read) -> Decoder<'d> {
        Decoder(BufReader::with_capacity(CHUNK, Box::new(decoded(stream))))
    }

    /// Appends some more text, ending with a line if that is not very long. False at the end.
    pub fn more(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        let start = text.len();
        let chunk = self.0.fill_buf()?;
        let length = chunk.len();
        text.extend_from_slice(chunk);
        self.0.consume(length);
        if length > 0 && text.last() != Some(&b'\n') {
            // A failure here comes again at the next call, after this text has been used.
            let _ = self.0.by_ref().take(CHUNK as u64).read_until(b'\n', text);
        }
        if !is_clean(&text[start..]) {
            clean(&text.split_off(start), text);
        }
        Ok(length > 0)
    }
}

/// A whole file as text, for an edit after which it is saved as it was.
pub struct Saved {
    pub text: String,
    encoding: &'static Encoding,
    bom: Vec<u8>,
    /// The bytes that each U+FFFD of the text stands for.
    replaced: Vec<Vec<u8>>,
}

impl Saved {
    const REPLACEMENT: &str = "\u{fffd}";

    /// Nothing, unless saving the text would give these very bytes.
    pub fn open(bytes: &[u8]) -> Option<Saved> {
        let mut raw = Vec::new();
        decoded(bytes).read_to_end(&mut raw).ok()?;
        let mut replaced = Vec::new();
        for chunk in raw.utf8_chunks() {
            replaced.extend(chunk.valid().matches(Self::REPLACEMENT).map(Vec::from));
            if !chunk.invalid().is_empty() {
                replaced.push(chunk.invalid().to_vec());
            }
        }
        let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let saved = Saved {
            text: String::from_utf8_lossy(&raw).into_owned(),
            encoding,
            bom: bytes[..bom].to_vec(),
            replaced,
        };
        (saved.close()? == bytes).then_some(saved)
    }

    /// Nothing, if an edit has touched bytes that were not text.
    pub fn close(&self) -> Option<Vec<u8>> {
        let mut bytes = self.bom.clone();
        if self.encoding != UTF_8 {
            for unit in self.text.encode_utf16() {
                bytes.extend(if self.encoding == UTF_16BE {
                    unit.to_be_bytes()
                } else {
                    unit.to_le_bytes()
                });
            }
            return Some(bytes);
        }
        let mut parts = self.text.split(Self::REPLACEMENT);
        bytes.extend(parts.next()?.as_bytes());
        for original in &self.replaced {
            bytes.extend(original);
            bytes.extend(parts.next()?.as_bytes());
        }
        parts.next().is_none().then_some(bytes)
    }
}
