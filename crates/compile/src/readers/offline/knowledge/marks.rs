//! Text that people ban or require by name.

use abide_core::check::Region::{self, *};

use super::Names;
use crate::readers::offline::grammar::{Catalog, entry};

pub(crate) struct Mark {
    pub pattern: &'static str,
    /// Where in a source file it counts; anywhere in any file if empty.
    pub regions: &'static [Region],
    /// Globs, parted by spaces, for a rule that names no kind of file.
    pub files: &'static str,
}

const fn anywhere(pattern: &'static str) -> Mark {
    Mark { pattern, regions: &[], files: "" }
}

const fn comment(pattern: &'static str) -> Mark {
    Mark { pattern, regions: &[Comments], files: "" }
}

const fn in_files(files: &'static str, pattern: &'static str) -> Mark {
    Mark { pattern, regions: &[], files }
}

/// Make and Go need their tabs.
const SPACED: &str = "*.{c,h,cc,cpp,hpp,cs,java,kt,js,jsx,mjs,ts,tsx,vue,py,rb,rs,sh,yaml,yml,json,css,html}";
const DOCKER: &str = "**/{Dockerfile,Dockerfile.*,*.Dockerfile} *compose*.{yml,yaml}";

#[rustfmt::skip]
pub(crate) static MARKS: Catalog<Mark> = Catalog::new(&[&[
    entry("emoji", "emoji|emoticon", &[], anywhere(r"[\p{Emoji_Presentation}\x{FE0F}]")),
    entry("em-dash", "em dash; emdash", &["—"], anywhere("—")),
    entry("en-dash", "en dash", &["–"], anywhere("–")),
    entry("curly-quotes", "curly|smart|typographic quote + quotation mark", &[], anywhere("[“”‘’]")),
    entry("non-ascii", "non ascii; unicode character", &[], anywhere(r"[^\x00-\x7F]")),
    entry("trailing-whitespace", "trailing whitespace|space + white end at", &[], anywhere(r"[ \t]+$")),
    entry("tabs", "tab + indent indentation with for space", &[r"\t"], in_files(SPACED, r"^ *\t")),
    entry("crlf", "crlf; window line ending + style ending", &[r"\r\n"], anywhere(r"\r")),
    entry("conflict-markers", "conflict marker + merge", &["<<<<<<<"], anywhere("^(?:<{7}|>{7}) ")),
    entry("todo", "todo|todos + note placeholder", &["TODO", "// TODO", "# TODO", "TODO:"], comment(r"\bTODO\b")),
    entry("fixme", "fixme", &["FIXME", "// FIXME", "# FIXME"], comment(r"\bFIXME\b")),
    entry("xxx", "xxx", &["XXX"], comment(r"\bXXX\b")),
    entry("bare-todo", "todo without ticket|issue|link|reference|owner + number id linked tracking an", &[],
        comment(r"\bTODO:?(?:[ \t]+[A-Za-z ,.']*)?$")),
    entry("suppression", "suppress|suppression|silence|disable lint|linter|warning|checker; suppression comment + inline rule with error type",
        &[], comment(r"\b(?:eslint-disable|biome-ignore|noqa|nolint|NOLINT|pylint: ?disable|rubocop:disable|type: ?ignore)\b|@ts-(?:ignore|nocheck)")),
    entry("eslint-disable", "disable eslint + rule inline", &[], comment(r"\beslint-disable\b")),
    entry("important", "", &["!important"], in_files("*.{css,scss,sass,less,vue,svelte}", r"!\s*important\b")),
    entry("select-star", "select star", &["SELECT *", "select *"], in_files("*.{sql,py,rb,go,rs,java,cs,js,ts}", r"(?i)\bselect\s+\*")),
    entry("latest-tag", "latest tag + image docker base", &[":latest"], in_files(DOCKER, r":latest\b")),
    entry("hex-colors", "hex color|colour + hardcode hard_code code value", &[], in_files("*.{css,scss,less,jsx,tsx,vue}", r"#(?:[0-9a-fA-F]{6}|[0-9a-fA-F]{3})\b[;'\x22\]]")),
    entry("px", "px|pixel unit|value + unit", &["px"], in_files("*.{css,scss,less}", r"\dpx\b")),
    entry("home-paths", "absolute|home path|directory + hardcode hard_code local machine specific", &["/Users/", "/home/", "/Users/...", "/home/..."],
        Mark { pattern: r"(?:^|[^\w./])/(?:Users|home)/\w|\b[A-Z]:\\+Users\b", regions: &[Strings], files: "" }),
    entry("missing-newline", "missing final newline", &[], in_files(SPACED, r"[^\n]\z")),
    entry("blank-lines", "consecutive|multiple blank|empty line", &[], in_files(SPACED, r"\n{4}")),
    entry("byte-order-mark", "bom; byte order mark + utf 8", &[], anywhere(r"\A\x{FEFF}")),
    entry("non-breaking-space", "non breaking space; nbsp", &[], anywhere(r"\x{A0}")),
    entry("exclamation-marks", "exclamation mark|point", &[], in_files("*.{md,mdx,rst}", r"\w!(?:\s|$)")),
    entry("banner-comments", "banner|divider|separator comment + section decorative", &[], comment(r"[=*~_-]{8}")),
    entry("private-keys", "private key + hardcode hard_code", &[], anywhere(r"-----BEGIN [A-Z ]*PRIVATE KEY")),
    entry("ip-addresses", "hardcode|hard_code ip address", &[], Mark { pattern: r"\b(?:\d{1,3}\.){3}\d{1,3}\b", regions: &[Strings], files: "" }),
    entry("hack", "", &["HACK"], comment(r"\bHACK\b")),
    entry("author-tags", "author tag", &["@author"], comment(r"@author\b")),
]]);

/// What a file must have, named in words: its pattern, and the files for a rule that names none.
#[rustfmt::skip]
pub(crate) static HEADERS: Catalog<(&str, &str)> = Catalog::new(&[&[
    entry("spdx-header", "spdx + header license licence identifier", &[], ("SPDX-License-Identifier", "")),
    entry("license-header", "license|licence|copyright header|notice|banner + standard apache mit project", &[], (r"(?i)copyright|licen[sc]e|spdx", "")),
    entry("shebang", "shebang", &[], (r"\A#!", "*.{sh,bash}")),
    entry("front-matter", "front matter; frontmatter|yaml_front_matter|yaml_frontmatter + block", &[], (r"\A---", "*.{md,mdx}")),
    entry("include-guard", "guard + header include", &[], (r"#\s*(?:ifndef|pragma\s+once)", "*.{h,hpp}")),
]]);

/// Words that style guides replace, in names and in prose.
pub(crate) static LOADED_WORDS: Names = Names::new("whitelist blacklist slave grandfathered");
