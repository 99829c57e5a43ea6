//! The targets of a Makefile. What make works out as it runs (functions, pattern rules, conditions) stays unknown.

use std::collections::HashMap;

use abide_core::text::shell_word;

use super::call::{Call, UNKNOWN, recipe_line};
use crate::programs::listed;

/// So many variables are filled in for one line, since they may refer to each other without end.
const MAX_REFERENCES: usize = 64;
/// So many other files are included.
const MAX_INCLUDES: usize = 16;

#[derive(Default)]
struct Makefile {
    variables: HashMap<String, String>,
    rules: Vec<Rule>,
    includes: usize,
}

struct Rule {
    targets: String,
    needs: String,
    recipe: Vec<String>,
}

/// `read` gives the text of a file that it includes.
pub(super) fn lines(call: &Call, read: &dyn Fn(&str) -> Option<String>) -> Option<Vec<String>> {
    let mut file = Makefile::default();
    file.variables.insert("MAKE".into(), "make".into());
    file.read(call.text, read);
    let (settings, mut goals): (Vec<&str>, Vec<&str>) =
        call.names().partition(|word| word.contains('='));
    let given = settings.iter().filter_map(|it| it.split_once('='));
    file.variables
        .extend(given.map(|(name, value)| (name.into(), value.into())));
    let settings: String = settings
        .iter()
        .map(|it| format!(" {}", shell_word(it)))
        .collect();

    let mut targets = file
        .rules
        .iter()
        .flat_map(|rule| rule.targets.split_whitespace());
    let default = file.variables.get(".DEFAULT_GOAL").map(String::as_str);
    if goals.is_empty() {
        goals.extend(
            default.or_else(|| targets.find(|it| !it.starts_with('.') && !it.contains('%'))),
        );
    }
    let mut lines = Vec::new();
    for goal in goals {
        let (mut needs, mut recipe) = (Vec::new(), Vec::new());
        for rule in file.rules.iter().filter(|rule| listed(&rule.targets, goal)) {
            let names = file.expand(&rule.needs, goal);
            let known = names.split_whitespace().filter(|name| file.has(name));
            needs.extend(known.map(|name| call.other(name) + &settings));
            // A pattern rule may make the others, so the recipe is not all that runs.
            needs.extend(
                names
                    .split_whitespace()
                    .any(|name| !file.has(name))
                    .then(|| "true".to_owned()),
            );
            recipe.extend(
                rule.recipe
                    .iter()
                    .filter_map(|line| recipe_line(&file.expand(line, goal))),
            );
        }
        if file.has(".ONESHELL") && !recipe.is_empty() {
            recipe = vec![recipe.join("\n")];
        }
        lines.extend(needs.into_iter().chain(recipe));
    }
    (!file.has(".IGNORE")).then_some(lines)
}

impl Makefile {
    fn has(&self, target: &str) -> bool {
        self.rules.iter().any(|rule| listed(&rule.targets, target))
    }

    fn read(&mut self, text: &str, read: &dyn Fn(&str) -> Option<String>) {
        let (mut conditions, mut is_defining, mut in_rule) = (0_usize, false, false);
        for line in text.replace("\\\n", " ").lines() {
            let bare = line.split('#').next().unwrap_or_default().trim();
            let (first, rest) = bare.split_once([' ', '(']).unwrap_or((bare, ""));
            match first {
                _ if is_defining => is_defining = first != "endef",
                _ if line.starts_with('\t') => {
                    if let Some(rule) = self.rules.last_mut().filter(|_| in_rule && conditions == 0)
                    {
                        rule.recipe.push(line.to_owned());
                    }
                }
                "" | "else" => {}
                "define" => is_defining = true,
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => conditions += 1,
                "endif" => conditions = conditions.saturating_sub(1),
                "include" | "-include" => {
                    for path in self.expand(rest, "").split_whitespace() {
                        self.includes += 1;
                        let text = (self.includes <= MAX_INCLUDES && !path.contains(".env"))
                            .then(|| read(path));
                        text.flatten().iter().for_each(|text| self.read(text, read));
                    }
                    in_rule = false;
                }
                "export" | "override" => in_rule = self.statement(rest),
                _ => in_rule = self.statement(bare),
            }
        }
    }

    /// Reads an assignment or the head of a rule. True for a rule.
    fn statement(&mut self, line: &str) -> bool {
        let (head, recipe) = line.split_once(';').unwrap_or((line, ""));
        if let Some((name, value)) = line.split_once('=').filter(|_| head.contains('=')) {
            let (bare, value) = (
                name.trim_end_matches([':', '?', '+', '!']).trim(),
                value.trim(),
            );
            let old = self.variables.get(bare);
            let value = match (name.chars().next_back(), old) {
                (Some('!'), _) => "$(shell)".into(),
                (Some('?'), Some(old)) => old.clone(),
                (Some('+'), Some(old)) => format!("{old} {value}"),
                _ => value.to_owned(),
            };
            self.variables.insert(bare.to_owned(), value);
            return false;
        }
        let Some((targets, needs)) = head.split_once(':') else {
            return false;
        };
        self.rules.push(Rule {
            targets: self.expand(targets, ""),
            needs: needs.trim_start_matches(':').to_owned(),
            recipe: vec![recipe.to_owned()],
        });
        true
    }

    fn expand(&self, text: &str, target: &str) -> String {
        let (mut done, mut rest, mut references) = (String::new(), text.to_owned(), 0);
        while let Some((before, after)) = rest.split_once('$') {
            done.push_str(before);
            let (name, after) = reference(after);
            references += 1;
            rest = match self
                .variables
                .get(name)
                .filter(|_| references <= MAX_REFERENCES)
            {
                Some(value) => format!("{value}{after}"),
                None => {
                    done.push_str(match name {
                        "$" => "$",
                        "@" => target,
                        _ => UNKNOWN,
                    });
                    after.to_owned()
                }
            };
        }
        done + &rest
    }
}

/// What a `$` before `text` refers to, and the text after that.
fn reference(text: &str) -> (&str, &str) {
    let mut depth = 0_usize;
    for (at, c) in text.char_indices() {
        match (c, depth) {
            ('(' | '{', _) => depth += 1,
            (_, 0) => return text.split_at(c.len_utf8()),
            (')' | '}', 1) => return (&text[1..at], &text[at + 1..]),
            (')' | '}', _) => depth -= 1,
            _ => {}
        }
    }
    ("", "")
}
