//! Finds the phrases of the vocabulary.

use std::sync::LazyLock;

use crate::readers::offline::knowledge::files::KINDS;
use crate::readers::offline::words::{CLASSES, PHRASES, Stem, StemMap, Tag, Tags};

/// The tags of each phrase, by [`ending`]. The start of a longer phrase is listed too, with no tags.
static BY_STEM: LazyLock<StemMap<[Tags; 3]>> = LazyLock::new(|| {
    let mut known = StemMap::with_capacity_and_hasher(2048, Default::default());
    let lists = PHRASES
        .iter()
        .copied()
        .chain(KINDS.iter().map(|kind| (Tag::Kind, kind.called)));
    let own = lists.flat_map(|(tag, list)| list.split(',').map(move |phrase| (tag, phrase.trim())));
    let shared = CLASSES
        .iter()
        .flat_map(|(tag, class)| class.phrases().map(move |phrase| (*tag, phrase)));
    for (tag, phrase) in own.chain(shared) {
        for stem in Stem::expand(phrase, |start| _ = known.entry(start).or_default()) {
            let by_ending: &mut [Tags; 3] = known.entry(stem).or_default();
            let tags = &mut by_ending[if phrase.contains(' ') {
                0
            } else {
                ending(phrase)
            }];
            *tags = *tags | tag;
        }
    }
    known
});

/// A word that is listed with "-ing" or "-ed" has its tag only in that form: "including" is not "include".
fn ending(word: &str) -> usize {
    match word.trim_end_matches('s').as_bytes() {
        [.., b'e' | b'b', b'e', b'd'] => 0,
        [.., b'i', b'n', b'g'] | [.., b'I', b'N', b'G'] => 1,
        [.., b'e', b'd'] | [.., b'E', b'D'] => 2,
        _ => 0,
    }
}

/// The longest known phrase at the start of `words`: how many words it has, its stem and its tags.
pub(super) fn longest<'a>(
    words: impl Iterator<Item = (Stem, &'a str)>,
) -> Option<(usize, Stem, Tags)> {
    let (mut phrase, mut found) = (None::<Stem>, None);
    for (count, (word, text)) in (1..).zip(words) {
        let stem = *phrase.insert(phrase.map_or(word, |start| start.then(word)));
        match BY_STEM.get(&stem).map(|tags| tags[0] | tags[ending(text)]) {
            Some(tags) if tags != Tags::NONE => found = Some((count, stem, tags)),
            Some(_) => {}
            None => break,
        }
    }
    found
}
