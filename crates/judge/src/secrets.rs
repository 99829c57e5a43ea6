//! What must never leave the machine or reach the log.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Stands in for a value, so that a rule against hard-coded secrets can still be judged.
const REMOVED: &str = "[secret removed]";

/// Each pattern's last group is the secret.
const PATTERNS: &[&str] = &[
    // Keys that name their issuer.
    r"\b((?:[sprw]k|gh[opsur]|github_pat|glpat|xox[a-z]|xapp|npm|pypi|hf|vck|whsec|shpat|dop_v1)[-_][\w-]{16,})",
    r"\b((?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
    r"://[\w.%+-]*:([[:graph:]--[/@$]][[:graph:]--[/@]]*)@",
    r"(?i:\b(?:bearer|basic)) ([\w.~+/=-]{16,})",
    // A literal that is given to a telling name, in code or in a settings file.
    r#"NAME["']?\]?(?: ?: ?[\w&' ]{1,16}?)? *(?::=|=>|[=:]) *[bru]?(?:"([ !#-~]{4,})"|'([ -&(-~]{4,})'|`([ -_a-~]{4,})`)"#,
    r#"(?m:NAME(?: ?= ?|: +)([[:graph:]--["'`$(){}\[\]<>,;]]{6,})(?: +#[ -~]*)?$)"#,
];

const NAME: &str = r"(?i:secret|token|passw(?:or)?d|passphrase|pwd|credentials?|(?:api|access|private|secret|signing|encryption)[_-]?key)";

static KNOWN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(
        "(?-u:{})",
        PATTERNS.join("|").replace("NAME", NAME)
    ))
    .expect("the patterns are valid")
});

static LONG_WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[A-Za-z0-9+/_-]{32,}=*").expect("the pattern is valid"));

/// Whether a file holds secrets by its name. Templates such as `.env.example` do not.
pub fn is_secret_file(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    if matches!(extension, "example" | "sample" | "template" | "dist") {
        return false;
    }
    let data = matches!(
        extension,
        "" | "json" | "yaml" | "yml" | "toml" | "ini" | "xml" | "txt" | "properties"
    );
    let stores = [
        "secret",
        "secrets",
        "credentials",
        "kubeconfig",
        "service-account",
        "service_account",
    ];
    name.starts_with(".env.")
        || ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"]
            .iter()
            .any(|key| name.starts_with(key))
        || matches!(
            name,
            ".envrc"
                | ".npmrc"
                | ".pypirc"
                | ".netrc"
                | ".pgpass"
                | ".htpasswd"
                | ".git-credentials"
        )
        || matches!(
            extension,
            "env"
                | "pem"
                | "key"
                | "p8"
                | "p12"
                | "pfx"
                | "jks"
                | "keystore"
                | "tfvars"
                | "tfstate"
        )
        || name == ".dev.vars"
        || (data && stores.iter().any(|store| stem.ends_with(store)))
        || folders
            .split('/')
            .any(|it| matches!(it, ".ssh" | ".aws" | ".gnupg") || (data && it == "secrets"))
}

/// `text` without the values that look like secrets. Every line break is kept.
pub fn redact(text: &str) -> String {
    let text = without_private_keys(text);
    let text = KNOWN.replace_all(&text, |found: &Captures| {
        let (whole, value) = (
            found.get_match(),
            found.iter().flatten().last().unwrap_or(found.get_match()),
        );
        if value.end() == whole.end() && is_reference(value.as_str()) {
            return whole.as_str().to_owned();
        }
        [
            &text[whole.start()..value.start()],
            REMOVED,
            &text[value.end()..whole.end()],
        ]
        .concat()
    });
    let hide = |word: &Captures| {
        if looks_random(&word[0]) {
            REMOVED.to_owned()
        } else {
            word[0].to_owned()
        }
    };
    LONG_WORD.replace_all(&text, hide).into_owned()
}

/// `token = settings.token` names a value and does not hold one.
fn is_reference(value: &str) -> bool {
    value.contains(['.', '_'])
        && value
            .chars()
            .all(|c| c.is_ascii_alphabetic() || c == '.' || c == '_')
}

/// Names and paths keep to one kind of character for long runs; keys keep changing.
fn looks_random(word: &str) -> bool {
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = word
        .as_bytes()
        .windows(2)
        .filter(|pair| kind(&pair[0]) != kind(&pair[1]))
        .count();
    let in_words: usize = word
        .split(|c: char| !c.is_ascii_lowercase())
        .map(str::len)
        .filter(|run| *run > 3)
        .sum();
    word.contains(|c: char| c.is_ascii_digit())
        && changes * 4 > word.len()
        && in_words * 2 < word.len()
}

fn without_private_keys(text: &str) -> Cow<'_, str> {
    if !text.contains("PRIVATE KEY") {
        return Cow::Borrowed(text);
    }
    let mut inside = false;
    let hide = |line| {
        let marks = |mark: &str| str::contains(line, mark) && str::contains(line, "PRIVATE KEY");
        let hidden = inside || marks("-----BEGIN");
        inside = hidden && !marks("-----END");
        if hidden { REMOVED } else { line }
    };
    Cow::Owned(text.split('\n').map(hide).collect::<Vec<_>>().join("\n"))
}

/// Another program's words, fit for a message and for the log.
pub fn quoted(text: &str) -> String {
    let start = abide_core::text::shorten(text.trim(), 2000);
    let words = redact(&start)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    abide_core::text::shorten(&words, 300).into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn lines_are_kept(text in r#"(token|password|-----BEGIN PRIVATE KEY|://|[=:"'@ \n]|[a-zé0-9]{1,9}){0,30}"#) {
            prop_assert_eq!(redact(&text).matches('\n').count(), text.matches('\n').count());
        }

        #[test]
        fn a_named_literal_goes(
            name in "(db_password|apiKey|AUTH_TOKEN|client_secret)",
            sign in "( = |: |: str = | := |\" => )",
            value in "[A-Z0-9!#]{8,20}",
        ) {
            let line = format!("é {name}{sign}\"{value}\";");
            prop_assert!(!redact(&line).contains(&value));
        }
    }
}
