//! Builds the text of a compile error inside a constant.

const CAPACITY: usize = 1024;

/// Text for a `const` panic, which cannot format. What does not fit is left out.
pub(crate) struct ConstMessage {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl ConstMessage {
    /// The parts, one after another.
    pub(crate) const fn new(parts: &[&str]) -> Self {
        let mut message = Self { bytes: [0; CAPACITY], len: 0 };
        message.push(parts);
        message
    }

    /// Adds each of the parts that fits whole.
    pub(crate) const fn push(&mut self, parts: &[&str]) {
        for_each!(text in parts => {
            let (_, free) = self.bytes.split_at_mut(self.len);
            if let Some((room, _)) = free.split_at_mut_checked(text.len()) {
                room.copy_from_slice(text.as_bytes());
                self.len += text.len();
            }
        });
    }

    /// Fails the constant with this text, at the caller's place.
    #[track_caller]
    pub(crate) const fn fail(&self) -> ! {
        match std::str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => panic!("{}", text),
            Err(_) => panic!("only whole strings are pushed"),
        }
    }
}

/// What is wrong with a definition, in parts that follow its name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Flaw(pub(crate) [&'static str; 5]);

impl Flaw {
    pub(crate) const fn of(text: Option<&'static str>) -> Option<Self> {
        if let Some(text) = text { Some(Self([text, "", "", "", ""])) } else { None }
    }

    /// Fails the constant with the flaw of the declaration `name`, if it has one.
    #[track_caller]
    pub(crate) const fn refuse(flaw: Option<Self>, name: &str) {
        if let Some(Self(parts)) = flaw {
            let mut message = ConstMessage::new(&["`", name, "` "]);
            message.push(&parts);
            message.fail();
        }
    }
}
