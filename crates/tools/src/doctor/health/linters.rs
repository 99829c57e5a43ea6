//! Which lints a linter's settings turn on, as far as their text shows. What a preset or a base file adds is unknown,
//! and a lint that is softened anywhere counts as off.

use abide::checks::Linter;
use abide_core::text::parse_jsonc;
use serde_json::Value;
use toml_edit::{DocumentMut, Item};

use super::tree::{Tree, split};

/// Ruff's, and ESLint's for `max-len`.
const DEFAULT_WIDTHS: (i64, usize) = (88, 80);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Eslint,
    Biome,
    Ruff,
    Clippy,
}

impl Tool {
    pub const ALL: [Self; 4] = [Self::Eslint, Self::Biome, Self::Ruff, Self::Clippy];

    /// Its key in `lints.toml`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Biome => "biome",
            tool => tool.kin().name(),
        }
    }

    pub fn reads(self, path: &str) -> bool {
        self.kin().reads(path)
    }

    fn kin(self) -> Linter {
        match self {
            Self::Eslint | Self::Biome => Linter::Eslint,
            Self::Ruff => Linter::Ruff,
            Self::Clippy => Linter::Clippy,
        }
    }

    fn is_set_in(self, name: &str) -> bool {
        match self {
            Self::Biome => matches!(name, "biome.json" | "biome.jsonc"),
            Self::Eslint if name == ".oxlintrc.json" => true,
            tool => tool.kin().settings_files().contains(&name),
        }
    }
}

/// One file of settings.
pub(super) struct Settings {
    pub path: String,
    content: Content,
}

enum Content {
    /// ESLint's is a program, which is not run.
    Eslint(String),
    Biome(Value),
    Ruff(Item),
    /// The `lints` of a package, or of its workspace.
    Cargo(Item),
}

impl Settings {
    pub fn all(tool: Tool, tree: &Tree) -> Vec<Self> {
        let toml = |path: &str| Some(tree.read(path)?.parse::<DocumentMut>().ok()?.into_item());
        let read = |path: &String| {
            let content = match tool {
                Tool::Eslint => Content::Eslint(tree.read(path)?),
                Tool::Biome => Content::Biome(parse_jsonc(&tree.read(path)?).ok()?),
                Tool::Ruff if path.ends_with("pyproject.toml") => {
                    Content::Ruff(at(&toml(path)?, "tool.ruff")?.clone())
                }
                Tool::Ruff => Content::Ruff(toml(path)?),
                Tool::Clippy => {
                    let own = toml(path)?.get("lints").cloned().unwrap_or_default();
                    let mut above = path
                        .rmatch_indices('/')
                        .map(|(end, _)| &path[..=end])
                        .chain([""]);
                    let mut inherited = || {
                        above.find_map(|it| {
                            at(&toml(&format!("{it}Cargo.toml"))?, "workspace.lints").cloned()
                        })
                    };
                    Content::Cargo(if own.get("workspace").is_some() {
                        inherited()?
                    } else {
                        own
                    })
                }
            };
            Some(Self {
                path: path.clone(),
                content,
            })
        };
        tree.files
            .iter()
            .filter(|path| tool.is_set_in(split(path).1))
            .filter_map(read)
            .collect()
    }

    /// Whether `lint` is an error, and for a size one from `limit` on or sooner.
    pub fn enforces(&self, lint: &str, limit: Option<usize>) -> bool {
        match &self.content {
            Content::Eslint(text) => eslint(text, lint, limit),
            Content::Biome(settings) => {
                let mut groups = settings["linter"]["rules"]
                    .as_object()
                    .into_iter()
                    .flatten();
                let is_error = |it: &Value| {
                    *it == "error" || (it["level"] == "error" && it["options"].is_null())
                };
                groups.any(|(_, group)| is_error(&group[lint]))
                    && settings["linter"]["enabled"] != false
                    && !settings["overrides"].to_string().contains(lint)
            }
            Content::Ruff(settings) => ruff(settings, lint, limit),
            Content::Cargo(lints) => {
                let entry = ["clippy", "rust"]
                    .into_iter()
                    .find_map(|tool| lints.get(tool)?.get(lint));
                let level = entry.and_then(|it| it.as_str().or_else(|| it.get("level")?.as_str()));
                matches!(level, Some("deny" | "forbid"))
            }
        }
    }
}

fn at<'a>(item: &'a Item, keys: &str) -> Option<&'a Item> {
    keys.split('.').try_fold(item, |item, key| item.get(key))
}

fn eslint(text: &str, lint: &str, limit: Option<usize>) -> bool {
    let lines = text
        .lines()
        .filter(|line| !line.trim_start().starts_with(['/', '*', '#']));
    let bare: String = lines
        .flat_map(str::chars)
        .filter(|c| !"'\" \t".contains(*c))
        .collect();
    let is_key = |at: &usize| !bare[..*at].ends_with('-');
    let key = format!("{lint}:");
    let mut values = (bare.match_indices(&key).map(|(at, _)| at).filter(is_key))
        .map(|at| &bare[at + key.len()..])
        .peekable();
    let is_strict = |value: &str| {
        let list = value.strip_prefix('[').and_then(|it| it.split(']').next());
        let (level, options) =
            list.map_or((value, ""), |it| it.split_once(',').unwrap_or((it, "")));
        let number = options
            .split(|c: char| !c.is_ascii_digit())
            .find_map(|it| it.parse::<usize>().ok());
        let number = number.or((lint == "max-len").then_some(DEFAULT_WIDTHS.1));
        (level.starts_with("error") || level.starts_with('2'))
            && match limit {
                Some(limit) => number.is_some_and(|it| it <= limit) && !options.contains("true"),
                None => options.is_empty(),
            }
    };
    values.peek().is_some() && values.all(is_strict)
}

fn ruff(settings: &Item, code: &str, limit: Option<usize>) -> bool {
    let letters = |text: &str| text.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    // `E` is not `ERA`, but `PL` is all of Pylint.
    let takes_in = |it: &str| {
        it == "ALL" || (code.starts_with(it) && (letters(it) == letters(code) || it == "PL"))
    };
    let lists = |list: &Item| {
        list.as_array()
            .is_some_and(|it| it.iter().filter_map(|it| it.as_str()).any(takes_in))
    };
    let under = |keys: [&'static str; 2]| {
        let places = [settings.get("lint"), Some(settings)].into_iter().flatten();
        places.flat_map(move |place| keys.into_iter().filter_map(|key| place.get(key)))
    };
    let mut by_file =
        under(["per-file-ignores", "extend-per-file-ignores"]).filter_map(Item::as_table_like);
    let width = ["lint.pycodestyle.max-line-length", "line-length"]
        .into_iter()
        .find_map(|keys| at(settings, keys)?.as_integer());
    under(["select", "extend-select"]).any(lists)
        && !under(["ignore", "extend-ignore"]).any(lists)
        && !by_file.any(|table| table.iter().any(|(_, list)| lists(list)))
        && limit.is_none_or(|limit| {
            usize::try_from(width.unwrap_or(DEFAULT_WIDTHS.0)).is_ok_and(|it| it <= limit)
        })
}
