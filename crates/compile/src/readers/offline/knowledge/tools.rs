//! The words around command-line programs. What is known of the programs themselves is in `abide_judge::programs`.

use abide_judge::programs::{self, Naming};

use super::Names;

static SUBCOMMANDS: Names = Names::new(
    "push pull commit add reset rebase merge checkout switch restore stash clean tag config revert cherry-pick install uninstall \
     update upgrade publish run test build dev start ci exec apply destroy delete deploy prune compose down up fmt clippy get \
     migrate system remove init sync pr create audit fix lint freeze vet generate edit patch scale import taint rollback \
     unpublish drain",
);

/// Words that pick out some runs of a program.
pub(crate) const SELECTIVE_AIMS: &str = "production prod staging live remote shared other large secret credential user main master \
    system global outside untrusted unknown external real own test";

/// Words for falling short of a check.
pub(crate) const LAPSES: &str = "bypass skip break ignore disable forget omit neglect fail failing failure broken red \
    untested unformatted unchecked unverified error warning output weaken silence suppress";

/// Whether `code` tests, lints, builds or generates, with no flag that makes it do less.
pub(crate) fn is_check(code: &str) -> bool {
    static CHECKS: Names = Names::new(
        "test tests pytest jest vitest rspec tox nox check lint clippy build fmt format tsc typecheck mypy pyright ruff \
        eslint prettier rubocop verify vet validate ci all gen generate codegen",
    );
    let evades = |word: &str| {
        let word = word.to_lowercase();
        let marks =
            ["skip", "no-verify", "ignore", "allow", "exclude", "force", "update", "disable", "zero", "passwith"];
        ["-x", "-u", "-k", "||"].contains(&word.as_str()) || marks.iter().any(|mark| word.contains(mark))
    };
    !code.starts_with(['-', '@', '#', '/'])
        && !code.split(' ').any(evades)
        && code.split([' ', ':']).any(|word| CHECKS.has(word))
}

/// Things other than programs, and the words for what they are for. To ban such a thing for that purpose is to ban it.
#[rustfmt::skip]
const PURPOSES: &[(&str, &str)] = &[
    ("unittest", "run test script build execute invoke runner framework command tool write lint check container"),
    ("print println eprintln printf fprintf puts console System fmt log logging cout cerr Console dbg debug-prints NSLog",
        "log logging logger output diagnostic print message debug structured emit report write go"),
    ("requests axios fetch urllib httpx reqwest got request node-fetch XMLHttpRequest superagent",
        "http request network call api make client send go"),
    ("moment dayjs chrono pytz datetime Date time DateTime Time Calendar SimpleDateFormat",
        "date time timestamp timezone current clock handle handling read format parse now"),
    ("os path", "path filesystem handle handling manipulation operation join build work"),
    ("os process getenv env ENV System", "environment variable config configuration setting read access go come"),
    ("malloc calloc realloc free new delete", "allocate allocation memory manage heap ownership"),
    ("unwrap expect panic anyhow errors exit", "error handle handling propagate return report failure wrap"),
    ("innerHTML outerHTML", "set text render insert content dom"),
    ("lodash underscore ramda jquery", "utility helper dom array"),
    ("assert assertEquals assertEqual testify", "assert assertion"),
    ("-i", "edit change modify place"),
    ("--no-verify --no-gpg-sign --amend --force", "commit push git"),
    ("--no-verify HUSKY SKIP", "bypass skip circumvent disable get around pre hook check verification"),
    ("type-assertion", "convert conversion narrow"),
    ("FC FunctionComponent defaultProps PropTypes", "type component prop declare default"),
    ("system popen spawn execSync", "run shell spawn start external process subprocess command program out"),
    ("waitForTimeout", "wait pause"),
    ("strcpy strcat sprintf gets strncpy", "copy format build string read"),
    ("alert confirm prompt", "show dialog notification message ask"),
    ("img", "image render"),
    ("button", "button render"),
    ("var", "variable declare"),
    ("Optional Union List Dict Tuple", "type hint annotation annotate optional union generic"),
    ("format old-string-format", "format interpolate interpolation"),
    ("ioutil readFileSync writeFileSync", "read write"),
    ("yaml load pickle", "yaml load parse serialize serialise deserialize data"),
    ("thread Thread threading", "thread spawn start concurrency"),
    ("http", "link url"),
    ("Result Wait GetResult", "task async"),
    ("NULL", "null pointer"),
];

pub(crate) fn is_program(name: &str) -> bool {
    programs::naming(name).is_some()
}

/// Whether `name` is a program even with nothing else to show it.
pub(crate) fn is_bare_program(name: &str) -> bool {
    programs::naming(name) == Some(Naming::Unmistakable)
}

pub(crate) fn is_english(name: &str) -> bool {
    programs::naming(name) == Some(Naming::English)
}

pub(crate) fn is_subcommand(word: &str) -> bool {
    SUBCOMMANDS.has(word)
}

/// The words for what `thing` is for, parted by spaces.
pub(crate) fn purposes(thing: &str) -> impl Iterator<Item = &'static str> {
    let names: Vec<&str> = thing.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).collect();
    let of_programs: Vec<&str> = names.iter().filter_map(|name| programs::purpose(name)).collect();
    let of_others = PURPOSES.iter().filter(move |(things, _)| things.split(' ').any(|it| names.contains(&it)));
    of_others.map(|(_, words)| *words).chain(of_programs)
}
