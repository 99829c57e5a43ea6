//! Takes the secrets out of a text.

use std::borrow::Cow;
use std::ops::Range;

use super::{beside, issued, named};

/// Stands in for a value, so that a rule against hard-coded secrets can still be judged.
const REMOVED: &str = "[secret removed]";

/// A shorter word may look random by chance.
const LONG_WORD: usize = 32;

/// `text` without the values that look like secrets. Every line break is kept.
pub fn redact(text: &str) -> String {
    let text = without_private_keys(text);
    let lowered = text.to_ascii_lowercase();
    let mut secrets = named::find(&text, &lowered);
    secrets.extend(beside::find(&text, &lowered));
    secrets.extend(issued::find(&text, &lowered));
    secrets.extend(random_words(&text));
    secrets.sort_by_key(|secret| secret.start);

    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        let start = text.floor_char_boundary(secret.start);
        let end = text.ceil_char_boundary(secret.end).max(done);
        if start >= done {
            masked += &text[done..start];
            masked += REMOVED;
        }
        masked.extend(text[start.max(done)..end].matches('\n'));
        done = end;
    }
    masked + &text[done..]
}

fn random_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_inside = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/_-".contains(byte);
    let mut next = 0;
    let words = text.as_bytes().split(move |byte| !is_inside(byte));
    let words = words.map(move |word| {
        let start = next;
        next += word.len() + 1;
        start..start + word.len()
    });
    words.filter(|word| word.len() >= LONG_WORD && looks_random(&text[word.clone()]))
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

    const SECRET: &str = "c0rrect-H0rse";

    #[test]
    fn a_secret_goes_however_its_line_names_it() {
        let forms = [
            "SMTP_PASS = '@'",
            "const dbPass = \"@\";",
            "var password string = \"@\"",
            "char passcode[] = \"@\";",
            "SECRET_KEY_BASE: \"@\"",
            "if (password === '@') {",
            "const token = process.env.TOKEN || '@';",
            "let signingKey =\n    '@';",
            "os.environ.get('ADMIN_PASSWORD', '@')",
            "System.getProperty(\"db.password\", \"@\")",
            "getenv('API_TOKEN') ?: '@'",
            "source.setPassword(\"@\");",
            "fetch('/feed?page=2&access_token=@&sort=up')",
            "\"Host=db;Pwd=@;Port=1\"",
            "#define MQTT_PASSWORD \"@\"",
            "ENV DB_PASSWORD @",
            "MYSQL_PWD=@ mysql shop",
            "mysql -u root -p@ shop",
            "deploy --api-key @ --now",
            "curl -u admin:@ localhost",
            "ALTER USER shop IDENTIFIED BY '@';",
            "CREATE ROLE shop LOGIN PASSWORD '@';",
            "<db:Password>@</db:Password>",
            "<add key=\"SmtpPassword\" value=\"@\" />",
            "- name: REDIS_PASSWORD\n  value: @",
            "{\"name\": \"API_KEY\", \"value\": \"@\"}",
            "The staging password is `@`.",
            "- **Password:** @",
            "PASSWORD = \"\"\"@\"\"\"",
            "let password = String::from(\"@\");",
            "smtp.login('me', '@')",
            "get(url, auth=('admin', '@'))",
            "DriverManager.getConnection(url, \"root\", \"@\");",
            "body = \"{\\\"password\\\":\\\"@\\\"}\"",
            "variable \"db_password\" {\n  default = \"@\"\n}",
            "password: |\n  @",
            "<key>Password</key>\n<string>@</string>",
            "DB_PASSWORD   := @",
            "docker login -u me -p @",
            "curl -H 'X-Api-Key: @' localhost",
            "JWT_KEY = '@'",
            "Log in with the password `@`.",
        ];
        for form in forms {
            assert_eq!(
                redact(&form.replace('@', SECRET)),
                form.replace('@', REMOVED)
            );
        }
    }

    #[test]
    fn a_plain_word_goes_where_its_place_leaves_no_doubt() {
        for form in [
            "root:§@tcp(db)/shop",
            "password = (\n  '§'\n)",
            "TOKEN = '''§'''",
        ] {
            assert_eq!(
                redact(&form.replace('§', "swordfish")),
                form.replace('§', REMOVED)
            );
        }
    }

    #[test]
    fn a_key_goes_by_its_issuers_shape() {
        // Each is too short or too regular to look random.
        let keys = [
            format!("sm_pat_{}", "qwertzuiopasdfgh"),
            format!("glptt-{}", "fedcba9876543210aaaa".repeat(2)),
            format!("dp.pt.{}", &"abcdefghijklmnopqrstuvwxyz".repeat(2)[..43]),
        ];
        for key in keys {
            assert_eq!(redact(&format!("f('{key}')")), format!("f('{REMOVED}')"));
        }
    }

    #[test]
    fn code_that_only_handles_secrets_stays() {
        let lines = [
            "log(\"password: \" + password + \"!\");",
            "login(user=name, password=password, retries=3)",
            "digest(password=sha256(raw))",
            "pick('password', 'email')",
            "  password: string",
            "  privateKey: Uint8Array",
            "password: \"${DB_PASSWORD}\"",
            "token: '{{ vault_token }}'",
            "PGPASSWORD=$PASSWORD psql",
            "<password>${env.PASSWORD}</password>",
            "- KeePass: `VAULT_PASSWORD` unlocks it.",
            "const tokenType = 'Bearer';",
            "if (typeof token === 'string') {",
            "const bypass = 'always';",
            "The password is required, and the --password option reads it.",
            "- name: DB_PASSWORD\n  valueFrom:",
            "import { login } from 'Auth0Provider';",
            "SecretKeyFactory.getInstance(\"PBKDF2WithHmacSHA256\");",
            "const secret = utf8ToBase64(password123);",
            "const CACHE_KEY = 'userListV2';",
            "connect('https://example.com/OAuth2/v1', '2024-01-01T10:00:00Z')",
            "const sentryToken = readSentryTokenFromTheEnvironment();",
        ];
        for line in lines {
            assert_eq!(redact(line), line);
        }
    }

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
