//! Values that the text around them calls a password, a token or a key.

use std::ops::Range;
use std::sync::LazyLock;

use super::pattern::Pattern;

/// What a value must look like to be taken for a secret.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    /// Its place leaves little doubt.
    Any,
    /// A word or a name could stand there too, so it needs a digit or a sign.
    NoWord,
}

/// The keywords of [`NAME`].
const NAMES: &str = "secret,token,pass,pwd,credential,key";

const NAME: &str = concat!(
    r"(?:(?i:secret|token|pass(?:w(?:or)?d|phrase|code)|(?:\b|_)pass|pwd|credentials?",
    r"|(?:api|access|private|signing|encryption|auth|master|license|app|account)[_.-]?key)|[a-z]Pass)",
    r"(?i:[_-]?(?:key|base|value|prod|dev|\d)){0,2}",
);
/// What starts with a blank or an operator lies between two literals.
const QUOTED: &str =
    r#"[bruL@]?(?:"([^"\s,)+][^"\n]{3,})"|'([^'\s,)+][^'\n]{3,})'|`([^`\s,)+][^`\n]{3,})`)"#;
const BARE: &str = r#"([[:graph:]--["'`$(){}\[\]<>,;&]]{6,})"#;
const END: &str = r#"(?:[\s"'`;&]|$)"#;

/// Keywords, an expression whose last group is the secret, and what that must look like.
const FORMS: &[(&str, &str, Value)] = &[
    // Prefixes that issuers share, whatever the length behind them.
    (
        "k-,k_,gh,_pat,glpat,xox,xapp,npm,pypi,hf,whsec,shpat,dop_v1",
        r"\b((?:[sprw]k|gh[opsur]|github_pat|glpat|xox[a-z]|xapp|npm|pypi|hf|vck|whsec|shpat|dop_v1)[-_][\w-]{16,})",
        Value::Any,
    ),
    (
        "akia,asia,aiza,eyj",
        r"\b((?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
        Value::Any,
    ),
    // Addresses and headers.
    (
        "://",
        r"://[\w.%+-]*:([[:graph:]--[/@$]][[:graph:]--[/@]]*)@",
        Value::Any,
    ),
    (
        "@tcp(",
        r"\w:([[:graph:]--[:@$%{]][[:graph:]--[:@]]*)@tcp\(",
        Value::Any,
    ),
    (
        "bearer,basic",
        r"(?i:\b(?:bearer|basic)) ([\w.~+/=-]{16,})",
        Value::Any,
    ),
    (NAMES, r#"[?&;"'][\w.]{0,20}{NAME}={BARE}{END}"#, Value::Any),
    // Code.
    (
        NAMES,
        r#"{NAME}["']?\]?(?: ?: ?[\w&' ]{1,16}?| string|\[\d*\])? *(?::=|=>|<-|\|\|=?|\?\?=?|[=:])\s{0,40}(?:(?:String::from)?\(\s{0,40}|""|'')?{QUOTED}"#,
        Value::Any,
    ),
    (NAMES, r#"{NAME}["']?\]? *[=!]==? *{QUOTED}"#, Value::NoWord),
    (
        "env",
        r#"(?i:env)\w*(?:\.\w+)?\(["']\w*{NAME}["'](?:,|\) *(?:\|\||\?[?:]|or))\s*(?:default=)?{QUOTED}"#,
        Value::Any,
    ),
    (
        NAMES,
        r#"\(["'][\w.-]*{NAME}["'],\s*{QUOTED}"#,
        Value::NoWord,
    ),
    (
        NAMES,
        r"(?:set|with|Set|With|\.)_?{NAME}\({QUOTED}\)",
        Value::Any,
    ),
    ("#define", r"#define +\w*{NAME}[ \t]+{QUOTED}", Value::Any),
    (
        "password,identified",
        r"(?i:password|identified (?:with \w+ )?by) '([^'\s,)+][^'\n]{3,})'",
        Value::Any,
    ),
    // Settings.
    (
        NAMES,
        r#"(?m:{NAME}(?: ?= ?|: +)([[:graph:]--["'`$(){}\[\]<>,;]]{6,})(?: +#[ -~]*)?\r?$)"#,
        Value::Any,
    ),
    (
        "env ,arg ",
        r"(?m:^(?:ENV|ARG) \w*{NAME} +(?:{QUOTED}|{BARE}{END}))",
        Value::Any,
    ),
    ("</", r"<[\w:.-]*{NAME}>([^<\n]{4,})</", Value::Any),
    (
        "value",
        r#"(?i:name|key)["']? *[=:] *["']?[\w.:-]*{NAME}["']?,?\s+["']?(?i:value)["']? *[=:] *(?:{QUOTED}|{BARE}{END})"#,
        Value::Any,
    ),
    // Command lines.
    (
        NAMES,
        r"(?:PASSWORD|_PASS|_PWD|SECRET|TOKEN|_KEY)={BARE} ",
        Value::Any,
    ),
    (
        NAMES,
        r"--[\w-]*{NAME}[= ](?:{QUOTED}|{BARE}{END})",
        Value::NoWord,
    ),
    (
        "mysql,mariadb,sshpass",
        r"\b(?:(?:mysql|mariadb)[^\n]{0,100}? -p|sshpass -p ?)(?:{QUOTED}|{BARE}{END})",
        Value::Any,
    ),
    (
        "curl",
        r#"\bcurl\b[^\n]{0,200}? (?:-u|--user) ?["']?[\w.@-]+:{BARE}"#,
        Value::Any,
    ),
    // Prose.
    (
        NAMES,
        r"{NAME}(?: is|:\*\*|\*\*:) (?:{QUOTED}|{BARE}{END})",
        Value::NoWord,
    ),
];

/// Bare words that stand where a value could.
const NO_VALUES: &[&str] = &[
    "boolean",
    "buffer",
    "number",
    "required",
    "secretstr",
    "string",
    "uint8array",
    "undefined",
];

static PATTERNS: LazyLock<Vec<(Pattern, Value)>> = LazyLock::new(|| {
    let parts = [
        ("{NAME}", NAME),
        ("{QUOTED}", QUOTED),
        ("{BARE}", BARE),
        ("{END}", END),
    ];
    let pattern = |(keywords, form, value): &(&'static str, &str, Value)| {
        let expression =
            (parts.iter()).fold(form.to_string(), |it, (name, part)| it.replace(name, part));
        (Pattern::new(keywords, expression), *value)
    };
    FORMS.iter().map(pattern).collect()
});

/// Where they stand in `text`, of which `lowered` is the lower case.
pub(super) fn find(text: &str, lowered: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for (pattern, wanted) in PATTERNS.iter() {
        let found = pattern.matches(text, lowered);
        for value in found.filter_map(|found| found.iter().flatten().last()) {
            let words = String::from_utf8_lossy(value.as_bytes());
            let is_quoted = matches!(text.as_bytes()[..value.start()], [.., b'"' | b'\'' | b'`']);
            // Prose puts a variable's name between backticks.
            let is_code_span = text.as_bytes()[..value.start()].ends_with(b"`");
            let is_plain = is_placeholder(&words)
                || ((!is_quoted || is_code_span) && is_reference(&words))
                || (*wanted == Value::NoWord && is_wording(&words));
            secrets.extend((!is_plain).then(|| value.range()));
        }
    }
    secrets
}

/// `${TOKEN}`, `$TOKEN` and `{{ token }}` are filled in later.
fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    value.strip_prefix('$').is_some_and(is_variable)
        || ((value.starts_with("${") || value.starts_with("{{"))
            && value.ends_with('}')
            && !value.contains(':'))
}

/// `token = settings.token` names a value, and `token: string` its type.
fn is_reference(value: &str) -> bool {
    let is_name = |c: char| c.is_ascii_alphabetic() || c == '.' || c == '_';
    (value.contains(['.', '_']) && value.chars().all(is_name))
        || NO_VALUES
            .iter()
            .any(|word| word.eq_ignore_ascii_case(value))
}

fn is_wording(value: &str) -> bool {
    (value.chars()).all(|c| c.is_alphabetic() || " ._-/:".contains(c))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_form_compiles() {
        for (pattern, _) in super::PATTERNS.iter() {
            pattern.compile().unwrap();
        }
    }
}
