//! Looks words up in the tables that `build/english.rs` makes.

use std::cmp::Ordering;
use std::ops::Range;

include!(concat!(env!("OUT_DIR"), "/english.rs"));

/// Where a phrase starts and ends in `TEXT`.
type Span = (u32, u32);

impl Class {
    /// Every phrase of the class, sorted, in lower case and with single spaces.
    pub fn phrases(self) -> impl Iterator<Item = &'static str> + Clone {
        self.spans().iter().map(text)
    }

    /// Whether `phrase` is in the class, in any case, with either apostrophe, and with hyphens for spaces.
    pub fn has(self, phrase: &str) -> bool {
        self.spans()
            .binary_search_by(|span| text(span).chars().cmp(folded(phrase)))
            .is_ok()
    }

    /// Whether one of `words` is in the class by itself.
    pub fn has_any(self, words: &[impl AsRef<str>]) -> bool {
        words.iter().any(|word| self.has(word.as_ref()))
    }

    /// The number of words in the longest phrase of the class with which `words` start.
    pub fn starts(self, words: &[impl AsRef<str>]) -> Option<usize> {
        let (mut spans, mut matched, mut longest) = (self.spans(), 0, None);
        for (count, word) in (1..).zip(words) {
            // The phrases that go on with this word stand together, and one that ends with it stands first.
            let order =
                |span: &Span| compare(text(span).get(matched..).unwrap_or_default(), word.as_ref());
            spans = &spans[spans.partition_point(|span| order(span).is_lt())..];
            spans = &spans[..spans.iter().take_while(|span| order(span).is_eq()).count()];
            let Some(first) = spans.first().filter(|_| !word.as_ref().is_empty()) else {
                break;
            };
            matched += folded(word.as_ref()).map(char::len_utf8).sum::<usize>() + 1;
            if text(first).len() < matched {
                longest = Some(count);
            }
        }
        longest
    }

    /// Whether all of `words` together are one phrase of the class.
    pub fn is(self, words: &[impl AsRef<str>]) -> bool {
        self.starts(words) == Some(words.len())
    }

    /// Where the first phrase of the class stands in `words`.
    pub fn find(self, words: &[impl AsRef<str>]) -> Option<Range<usize>> {
        (0..words.len()).find_map(|at| Some(at..at + self.starts(&words[at..])?))
    }

    fn spans(self) -> &'static [Span] {
        &SPANS[BOUNDS[self as usize]..BOUNDS[self as usize + 1]]
    }
}

fn text(&(start, end): &Span) -> &'static str {
    &TEXT[start as usize..end as usize]
}

/// Equal if `phrase` starts with all of `word`, and no more letters follow.
fn compare(phrase: &str, word: &str) -> Ordering {
    let mut known = phrase.chars();
    for letter in folded(word) {
        match known.next().cmp(&Some(letter)) {
            Ordering::Equal => {}
            order => return order,
        }
    }
    known.next().map_or(Ordering::Equal, |next| next.cmp(&' '))
}

fn folded(word: &str) -> impl Iterator<Item = char> {
    word.chars().map(|c| match c {
        '’' => '\'',
        '-' => ' ',
        _ => c.to_ascii_lowercase(),
    })
}
