//! Words that look like passwords, on a line that speaks of logging in, whatever its syntax.

use std::ops::Range;

/// In lower case, with commas between.
const CUES: &str = "passw,passphrase,requirepass,$pw,secret,credential,login,auth=,authorization,_key,api-key,apikey,\
    connect,securestring,redis-cli";

const QUOTES: &[u8] = b"\"'`";
const BETWEEN: &[u8] = b"\"'`\\<>()[]{},;=:|";

/// Passwords have these, and names do not.
const SIGNS: [char; 4] = ['!', '@', '#', '%'];

const SHORTEST: usize = 8;

/// Where they stand in `text`, of which `lowered` is the lower case.
pub(super) fn find(text: &str, lowered: &str) -> Vec<Range<usize>> {
    let (mut secrets, mut start, mut goes_on) = (Vec::new(), 0, false);
    for line in lowered.split_inclusive('\n') {
        let has_cue = CUES.split(',').any(|cue| line.contains(cue));
        if has_cue || goes_on {
            let found = passwords(&text[start..start + line.len()]);
            secrets.extend(found.map(|word| start + word.start..start + word.end));
        }
        goes_on = has_cue && line.trim_end().ends_with(['(', '[', '{', '|', '>']);
        start += line.len();
    }
    secrets
}

fn passwords(line: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut next) = (line.as_bytes(), 0);
    let words = bytes.split(|byte| byte.is_ascii_whitespace() || BETWEEN.contains(byte));
    words.filter_map(move |word| {
        let (start, end) = (next, next + word.len());
        next = end + 1;
        let is_quoted = bytes[..start].last().is_some_and(|it| QUOTES.contains(it));
        let is_called = bytes.get(end) == Some(&b'(');
        (word.len() >= SHORTEST && !is_called && is_password(&line[start..end], is_quoted))
            .then_some(start..end)
    })
}

/// `Auth0Provider` and `utf8Text` are names, and `PBKDF2WithHmacSHA256` is a digest's.
fn is_password(word: &str, is_quoted: bool) -> bool {
    let numbers = word.split(|c: char| !c.is_ascii_digit());
    let numbers = numbers.filter(|it| !it.is_empty()).count();
    let is_mixed = numbers > 0
        && word.contains(|c: char| c.is_ascii_lowercase())
        && word.contains(|c: char| c.is_ascii_uppercase());
    let is_name = word.contains(['.', '/', '_'])
        || word.starts_with(['$', '@', '#', '!'])
        || ["SHA", "Sha"].iter().any(|it| word.contains(it));
    let ends_in_number = word.bytes().rev().take_while(u8::is_ascii_digit).count() > 2;
    is_mixed && !is_name && (numbers > 1 || word.contains(SIGNS) || (is_quoted && ends_in_number))
}
