//! A position in a stream of decoded text. It holds a window, never a whole line.

use super::decode::Decoder;
use super::fragment::Fragment;
use crate::source::budget::Budget;
use crate::source::error::ReadError;

/// How much of a line is looked at to tell what it is.
const HEAD: usize = 4096;

/// Where the scanner stands.
pub struct Cursor<'d> {
    budget: &'d Budget,
    /// The moves that the budget has not been told of.
    moves: usize,
    decoder: Decoder<'d>,
    window: Vec<u8>,
    position: usize,
    dropped: usize,
    pub line: usize,
    ended: bool,
    /// The stream failed. To the scanner that looks like its end.
    pub failure: Option<ReadError>,
}

impl<'d> Cursor<'d> {
    pub fn new(decoder: Decoder<'d>, budget: &'d Budget) -> Self {
        Cursor {
            budget,
            moves: 0,
            decoder,
            window: Vec::new(),
            position: 0,
            dropped: 0,
            line: 1,
            ended: false,
            failure: None,
        }
    }

    pub fn offset(&self) -> usize {
        self.dropped + self.position
    }

    /// A fragment that starts here.
    pub fn fragment(&self) -> Fragment {
        Fragment {
            offset: self.offset(),
            line: self.line,
            ..Fragment::default()
        }
    }

    /// What comes next: a few thousand bytes at least, unless the text ends sooner.
    pub fn ahead(&mut self) -> &[u8] {
        while self.window.len() - self.position < HEAD && !self.ended {
            self.window.drain(..self.position);
            (self.dropped, self.position) = (self.dropped + self.position, 0);
            match self.refill() {
                Ok(has_more) => self.ended = !has_more,
                Err(error) => (self.ended, self.failure) = (true, Some(error)),
            }
        }
        &self.window[self.position..]
    }

    fn refill(&mut self) -> Result<bool, ReadError> {
        self.budget.spend_pieces(std::mem::take(&mut self.moves));
        self.budget.check_pieces()?;
        Ok(self.decoder.more(&mut self.window)?)
    }

    /// Whether the text was read to its end.
    pub fn finish(self) -> Result<(), ReadError> {
        self.budget.spend_pieces(self.moves);
        self.failure.map_or(Ok(()), Err)
    }

    /// Moves on by `length` bytes of what [`Cursor::ahead`] showed, which hold `lines` line ends.
    pub fn advance(&mut self, length: usize, lines: usize, into: Option<&mut Fragment>) {
        if let Some(fragment) = into {
            fragment.push(&self.window[self.position..self.position + length]);
        }
        self.position += length;
        self.line += lines;
        self.moves += usize::from(length > 0);
    }

    pub fn take_line(&mut self, mut into: Option<&mut Fragment>) {
        loop {
            let ahead = self.ahead();
            let (end, length) = (memchr::memchr(b'\n', ahead), ahead.len());
            self.advance(
                end.map_or(length, |end| end + 1),
                usize::from(end.is_some()),
                into.as_deref_mut(),
            );
            if end.is_some() || length == 0 {
                return;
            }
        }
    }

    /// Takes, at one stroke, the whole lines ahead that are blank or start with more than `indent` spaces. Stops
    /// before one for which `is_notable` holds. Returns whether there were any.
    pub fn take_deeper(
        &mut self,
        indent: usize,
        is_notable: impl Fn(&[u8]) -> bool,
        into: Option<&mut Fragment>,
    ) -> bool {
        let ahead = self.ahead();
        let (mut length, mut lines) = (0, 0);
        for end in memchr::memchr_iter(b'\n', ahead) {
            let line = &ahead[length..end];
            let is_deeper = line
                .get(..=indent)
                .is_some_and(|lead| lead.iter().all(|byte| *byte == b' '));
            if !(line.is_empty() || (is_deeper && !is_notable(line))) {
                break;
            }
            (length, lines) = (end + 1, lines + 1);
        }
        self.advance(length, lines, into);
        lines > 0
    }
}
