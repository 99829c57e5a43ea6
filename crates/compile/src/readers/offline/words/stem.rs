//! Words without their endings.

/// A hash that all forms of a word or phrase share: "import", "Imports", "importing".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Stem(u64);

/// A stem is a hash already.
pub(crate) type StemMap<T> = nohash_hasher::IntMap<Stem, T>;

impl nohash_hasher::IsEnabled for Stem {}

/// No word of the vocabulary is longer.
const LONGEST: usize = 32;

impl Stem {
    pub fn of(word: &str) -> Self {
        Self::hashed(word, root)
    }

    /// Of this form of the word alone.
    pub fn exact(word: &str) -> Self {
        Self::default().then(Self::hashed(word, |letters| letters))
    }

    fn hashed(word: &str, cut: impl Fn(&[u8]) -> &[u8]) -> Self {
        let (mut letters, mut length) = ([0; LONGEST], 0);
        for byte in word
            .bytes()
            .filter(|byte| !"'’".as_bytes().contains(byte))
            .take(LONGEST)
        {
            letters[length] = byte.to_ascii_lowercase();
            length += 1;
        }
        Self(
            cut(&letters[..length])
                .iter()
                .fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
                    mix(hash, (*byte).into())
                }),
        )
    }

    /// Of each way to say `phrase`, in which `a|b` is either word and `a?` may be left out. `visit` sees their starts.
    pub fn expand(phrase: &str, mut visit: impl FnMut(Self)) -> Vec<Self> {
        let mut slots = phrase.split_whitespace();
        let mut ways: Vec<Self> = slots
            .next()
            .into_iter()
            .flat_map(|it| it.split('|'))
            .map(Self::of)
            .collect();
        for slot in slots {
            ways.iter().copied().for_each(&mut visit);
            let words = slot.trim_end_matches('?').split('|').map(Self::of);
            let longer: Vec<Self> = words
                .flat_map(|word| ways.iter().map(move |way| way.then(word)))
                .collect();
            ways.truncate(if slot.ends_with('?') { ways.len() } else { 0 });
            ways.extend(longer);
        }
        ways
    }

    /// Of words that are parted by `_`.
    pub fn of_phrase(phrase: &str) -> Self {
        phrase
            .split('_')
            .map(Self::of)
            .reduce(Self::then)
            .unwrap_or_default()
    }

    /// One of 128 bits.
    pub fn bit(self) -> u128 {
        1 << (self.0 % 127)
    }

    pub fn then(self, next: Self) -> Self {
        Self(mix(self.0.rotate_left(23), next.0))
    }
}

fn mix(hash: u64, value: u64) -> u64 {
    (hash ^ value).wrapping_mul(0x0100_0000_01b3)
}

fn root(word: &[u8]) -> &[u8] {
    let mut root: &[u8] = match word {
        b"uses" | b"used" | b"using" => return b"use",
        b"goes" | b"going" => return b"go",
        b"written" => b"write",
        b"kept" => b"keep",
        b"left" => b"leave",
        b"thrown" => b"throw",
        b"caught" => b"catch",
        b"made" => b"make",
        b"told" => b"tell",
        b"notes" | b"noted" | b"note" => return b"note",
        b"strings" | b"string" => return b"string",
        b"none" | b"does" | b"here" | b"news" | b"this" | b"fill" | b"bare" => return word,
        // "Generally" hedges; "general" does not.
        _ if word.ends_with(b"ally") => return word,
        _ => word,
    };
    if let Some(singular) = root
        .strip_suffix(b"s")
        .filter(|rest| rest.len() > 1 && !rest.ends_with(b"s"))
    {
        root = if root.len() > 3 || root == b"prs" {
            singular
        } else {
            root
        };
    }
    for endings in [&[&b"ing"[..], b"ed", b"e"][..], &[b"i", b"y"]] {
        root = endings
            .iter()
            .find_map(|end| root.strip_suffix(*end).filter(|rest| rest.len() > 2))
            .unwrap_or(root);
    }
    match root {
        [_, _, .., a, b] if a == b => &root[..root.len() - 1],
        _ => root,
    }
}
