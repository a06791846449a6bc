//! Builds the text of a compile error inside a constant.

const CAPACITY: usize = 1024;

/// Text for a `const` panic, which cannot format. What does not fit is left out.
pub struct ConstMessage {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl ConstMessage {
    /// The parts, one after another.
    pub const fn new(parts: &[&str]) -> Self {
        let mut message = Self { bytes: [0; CAPACITY], len: 0 };
        let mut index = 0;
        while index < parts.len() {
            message.push(parts[index]);
            index += 1;
        }
        message
    }

    /// Adds `text`, if all of it fits.
    pub const fn push(&mut self, text: &str) {
        let (_, free) = self.bytes.split_at_mut(self.len);
        if let Some((room, _)) = free.split_at_mut_checked(text.len()) {
            room.copy_from_slice(text.as_bytes());
            self.len += text.len();
        }
    }

    /// Fails the constant with this text, at the caller's place.
    #[track_caller]
    pub const fn fail(&self) -> ! {
        match std::str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => panic!("{}", text),
            Err(_) => panic!("only whole strings are pushed"),
        }
    }
}
