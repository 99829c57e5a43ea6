//! Where a key is kept and found, and what a clone cannot do with it.

use std::fs;

use serde_json::Value;

use crate::scratch::{Ran, Scratch, run};
use crate::server::{KEY, Server, asking, assert_says};

fn login(scratch: &Scratch, arguments: &[&str], input: &str) -> Ran {
    run(
        scratch.binary().arg("login").args(arguments),
        input.as_bytes(),
    )
}

#[test]
fn the_first_place_with_a_key_wins() {
    let server = Server::spotting_bad();
    let scratch = Scratch::ruled(&[asking("a")], &[(".gitignore", ".env*\n")]).with_model(&server);
    let utf16: Vec<u8> = "\u{feff}TYPESAFE_API_KEY='local'\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let places: [(&str, &[u8]); 4] = [
        (".env.other", b"TYPESAFE_AI_API_KEY=unread\n"),
        (".env", b"\xEF\xBB\xBFexport TYPESAFE_AI_API_KEY = shared # ours\r\n# TYPESAFE_AI_API_KEY=old\r\n"),
        (".env.local", &utf16),
        (".env.local", b"TYPESAFE_AI_API_KEY=\"$HOME\"\n"),
    ];
    for (number, (file, text)) in places.into_iter().enumerate() {
        scratch.put(file, text);
        scratch.put("a.ts", number.to_string());
        scratch.abide(&["check"]);
    }
    scratch.put("a.ts", "last");
    run(
        scratch
            .binary()
            .arg("check")
            .env("TYPESAFE_AI_API_KEY", "variable"),
        b"",
    );

    let key = |head: &str| {
        head.lines()
            .find_map(|it| it.strip_prefix("authorization: bearer "))
            .unwrap()
            .to_owned()
    };
    let keys: Vec<String> = server
        .requests()
        .iter()
        .map(|request| key(&request.head))
        .collect();
    assert_eq!(keys, [KEY, "shared", "local", "$home", "variable"]);
}

#[test]
fn a_clone_cannot_redirect_the_key_until_it_is_trusted() {
    let (own, theirs, later) = (
        Server::spotting_bad(),
        Server::spotting_bad(),
        Server::spotting_bad(),
    );
    let address = |server: &Server| format!("TYPESAFE_AI_BASE_URL={}\n", server.url);
    let scratch = Scratch::ruled(&[asking("a")], &[(".env", &address(&theirs))]).with_model(&own);
    let counts = || [&own, &theirs, &later].map(|server| server.requests().len());

    scratch.edit("a.ts", "1\n");
    assert_eq!(counts(), [1, 0, 0]);

    // As when the host has loaded the clone's file into the environment.
    let loaded = run(
        scratch
            .binary()
            .args(["check", "--all"])
            .env("TYPESAFE_AI_BASE_URL", &theirs.url),
        b"",
    );
    assert!(
        format!("{loaded:?}").contains(".env chooses a model and is not trusted"),
        "{loaded:?}"
    );
    assert!(
        scratch
            .abide(&["trust", "--list"])
            .out
            .starts_with("not trusted: .env asks to choose the model")
    );
    assert_eq!(counts(), [1, 0, 0]);

    assert!(scratch.abide(&["trust"]).out.contains(&theirs.url));
    scratch.edit("b.ts", "2\n");
    assert_eq!(counts(), [1, 1, 0]);

    scratch.put(".env", address(&later));
    scratch.edit("c.ts", "3\n");
    assert_eq!(counts(), [2, 1, 0]);
}

#[test]
fn a_clone_cannot_choose_a_provider() {
    let scratch = Scratch::ruled(
        &[asking("a")],
        &[(".env", "ABIDE_PROVIDER=no-such-provider\n")],
    );

    assert_says(
        &scratch.edit("a.ts", "1\n")["systemMessage"],
        "not trusted; run `abide trust`",
    );
    assert_eq!(scratch.edit("b.ts", "2\n"), Value::Null);
}

#[test]
fn login_keeps_other_lines_and_hides_the_key() {
    let (scratch, server) = (Scratch::ruled(&[asking("a")], &[]), Server::spotting_bad());
    scratch.settings("# mine\r\nexport TYPESAFE_AI_API_KEY=old\r\nOTHER=1\r\nTYPESAFE_AI_API_KEY=older\r\nLAST=2");
    let file = scratch.home().join(".abide/.env");

    let ran = login(&scratch, &["--url", &server.url], "new#key\r\n");

    assert!(
        ran.status == 0 && !format!("{ran:?}").contains("new#key"),
        "{ran:?}"
    );
    let kept = "# mine\r\nexport TYPESAFE_AI_API_KEY='new#key'\r\nOTHER=1\r\nLAST=2\r\n";
    let added = format!(
        "ABIDE_PROVIDER=typesafe\r\nTYPESAFE_AI_BASE_URL={}\r\n",
        server.url
    );
    assert_eq!(fs::read_to_string(&file).unwrap(), format!("{kept}{added}"));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777,
        0o600
    );
    scratch.edit("a.ts", "x\n");
    assert!(server.requests()[0].head.contains("bearer new#key"));
}

#[test]
fn login_warns_when_git_would_track_the_file() {
    for (files, warns) in [
        (&[][..], true),
        (&[(".gitignore", ".env.local\n")][..], false),
    ] {
        let scratch = Scratch::new(files);
        let ran = login(&scratch, &["gateway", "--project"], "k\n");
        assert_eq!(
            (ran.status, ran.err.contains("git would track")),
            (0, warns),
            "{ran:?}"
        );
        assert_eq!(scratch.read(".env.local"), "AI_GATEWAY_API_KEY=k\n");
    }
}

#[test]
fn login_refuses_bad_input_and_writes_nothing() {
    let cases: [(&[&str], &str, &str); 7] = [
        (&[], "", "no key was given"),
        (&[], "two words\n", "cannot hold a space"),
        (
            &["sk-typed-here"],
            "",
            "the providers are typesafe, gateway",
        ),
        (&["--key", "k"], "", "unexpected argument"),
        (&["openai"], "", "needs --url"),
        (
            &["openai", "--url", "localhost"],
            "",
            "not an http or https address",
        ),
        (&["claude", "--project"], "", "only a key"),
    ];
    let scratch = Scratch::new(&[]);
    for (arguments, input, words) in cases {
        let ran = login(&scratch, arguments, input);
        assert!(
            ran.status == 2 && ran.err.contains(words) && !ran.err.contains("sk-typed"),
            "{ran:?}"
        );
    }
    assert!(!scratch.home().join(".abide/.env").exists());

    scratch.put(".env.local", b"NAME=Ren\xE9\n");
    assert!(
        login(&scratch, &["--project"], "k\n")
            .err
            .contains("left as it is")
    );
    assert_eq!(
        fs::read(scratch.root().join(".env.local")).unwrap(),
        b"NAME=Ren\xE9\n"
    );
}
