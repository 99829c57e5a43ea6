//! Tells prose in a language that the grammar does not read.

use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Tags, Term};
use crate::readers::offline::knowledge::Names;

/// Common words of other languages in the Latin script that are no English words.
static FOREIGN: Names = Names::new(
    "nie niemals nicht kein keine immer und der das ist verwende verwenden bitte muss statt \
     ne pas jamais toujours les des est une dans pour doit utiliser utilisez avec \
     nunca siempre los las el una debe usar uses que para sempre não nao uma deve em \
     mai della che deve usare nooit altijd geen niet het een gebruik \
     nigdy zawsze się jest używaj zamiast aldrig alltid inte ikke asla kullanma için jangan selalu untuk không luôn",
);

pub(super) fn is_foreign(sentence: &[Term<'_>]) -> bool {
    let words = || sentence.iter().filter(|term| !term.is(Span | Quote) && term.text.starts_with(char::is_alphabetic));
    let unknown = || words().filter(|term| term.tags == Tags::default());
    if 2 * unknown().count() <= words().count() {
        return false;
    }
    let other_script: usize =
        unknown().map(|term| term.text.chars().filter(|c| *c > '\u{24f}' && c.is_alphabetic()).count()).sum();
    other_script >= 4 || words().count() > 1 && unknown().any(|term| FOREIGN.has(&term.text.to_lowercase()))
}
