use crate::scratch::Scratch;

#[test]
fn each_shell_gets_the_commands_and_their_flags() {
    let scratch = Scratch::new(&[]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let ran = scratch.abide(&["completions", shell]);
        assert!(
            ran.status == 0 && ran.out.contains("calibrate") && ran.out.contains("staged"),
            "{shell}: {ran:?}"
        );
    }
    assert_eq!(scratch.abide(&["completions", "cmd"]).status, 2);
}

#[test]
fn every_command_has_a_man_page() {
    let scratch = Scratch::new(&[("file", "")]);
    assert!(scratch.abide(&["man"]).out.contains(r"abide\-check(1)"));

    assert_eq!(scratch.abide(&["man", "share/man1"]).status, 0);
    assert!(
        scratch
            .read("share/man1/abide-check.1")
            .contains(r"\-\-staged")
    );
    assert!(
        scratch
            .read("share/man1/abide-rubric-validate.1")
            .contains(".TH")
    );

    let refused = scratch.abide(&["man", "file/man1"]);
    assert!(
        refused.status == 2 && refused.err.contains("file/man1"),
        "{refused:?}"
    );
}
