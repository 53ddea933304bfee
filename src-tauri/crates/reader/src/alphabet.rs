//! The characters that a recogniser can read. The reader abstains on all others.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alphabet {
    sorted: Vec<char>,
}

impl Alphabet {
    pub fn contains(&self, character: char) -> bool {
        self.sorted.binary_search(&character).is_ok()
    }

    /// Its characters, in the order of their code points.
    pub fn chars(&self) -> impl Iterator<Item = char> + '_ {
        self.sorted.iter().copied()
    }
}

impl FromIterator<char> for Alphabet {
    fn from_iter<T: IntoIterator<Item = char>>(characters: T) -> Self {
        let mut sorted: Vec<char> = characters.into_iter().collect();
        sorted.sort_unstable();
        sorted.dedup();
        Self { sorted }
    }
}
