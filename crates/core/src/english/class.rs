//! Looks words up in the tables that `build.rs` makes.

include!(concat!(env!("OUT_DIR"), "/english.rs"));

impl Class {
    /// Every phrase of the class, sorted, in lower case and with single spaces.
    pub fn phrases(self) -> impl Iterator<Item = &'static str> + Clone {
        self.spans().iter().map(text)
    }

    /// Whether `phrase` is in the class, in any case and with either apostrophe.
    pub fn has(self, phrase: &str) -> bool {
        self.spans().binary_search_by(|span| text(span).chars().cmp(folded(phrase))).is_ok()
    }

    /// Whether one of `words` is in the class by itself.
    pub fn has_any(self, words: &[impl AsRef<str>]) -> bool {
        words.iter().any(|word| self.has(word.as_ref()))
    }

    /// The number of words in the longest phrase of the class with which `words` start.
    pub fn starts(self, words: &[impl AsRef<str>]) -> Option<usize> {
        let first = words.first()?.as_ref();
        let from = self.spans().partition_point(|span| text(span).chars().lt(folded(first)));
        let is = |known: &str, word: &str| known.chars().eq(folded(word));
        let phrases = self.spans()[from..].iter().map(|span| text(span).split(' '));
        phrases
            .take_while(|phrase| phrase.clone().next().is_some_and(|known| is(known, first)))
            .filter(|phrase| phrase.clone().zip(words).all(|(known, word)| is(known, word.as_ref())))
            .map(Iterator::count)
            .filter(|length| *length <= words.len())
            .max()
    }

    /// Where the first phrase of the class stands in `words`.
    pub fn find(self, words: &[impl AsRef<str>]) -> Option<std::ops::Range<usize>> {
        (0..words.len()).find_map(|at| Some(at..at + self.starts(&words[at..])?))
    }

    fn spans(self) -> &'static [(u32, u32)] {
        &SPANS[BOUNDS[self as usize]..BOUNDS[self as usize + 1]]
    }
}

fn text(&(start, end): &(u32, u32)) -> &'static str {
    &TEXT[start as usize..end as usize]
}

fn folded(word: &str) -> impl Iterator<Item = char> {
    word.chars().map(|c| if c == '’' { '\'' } else { c.to_ascii_lowercase() })
}
