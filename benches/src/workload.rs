//! The rules, source files and instruction files that are timed.

use serde_json::{Value, json};

pub const CALLS: &str = "console.log console.debug eval alert confirm fetch setInterval process.exit Math.random \
    Date.now document.write localStorage.setItem JSON.stringify parseInt execSync readFileSync writeFileSync \
    it.only describe.only Object.assign";
const MODULES: &str = "lodash moment axios jquery underscore request bluebird rxjs";
const PATTERNS: &str = r"@ts-ignore @ts-nocheck eslint-disable \bTODO\b \bFIXME\b https?://localhost:\d+ AKIA[0-9A-Z]{16}";
const KINDS: [(&str, &str); 4] = [
    ("debugger_statement", "debugger"),
    ("enum_declaration", "enum"),
    ("variable_declaration", "var"),
    ("with_statement", "with"),
];
const COMMANDS: [&str; 6] = [
    "git push --force",
    "git reset --hard",
    "git commit --no-verify",
    "npm install",
    "rm -rf",
    "git clean",
];
const FOLDERS: &str = "dist vendor migrations generated";

/// Breaks none of the rules.
pub const CLEAN_COMMAND: &str = "git status --short && git diff --stat | tail -5";
pub const BANNED_COMMAND: &str = "git push --force origin main";

/// Exact rules in sets of 50: 20 on calls, 8 on imports, 7 on text, 4 on syntax, 1 on size, 6 on commands and 4 on
/// paths. Each set bans other names.
pub fn rules(sets: usize) -> Vec<Value> {
    (0..sets)
        .flat_map(set_of_rules)
        .enumerate()
        .map(|(index, rule)| numbered(index, rule))
        .collect()
}

fn set_of_rules(set: usize) -> Vec<Value> {
    let named = |name: &str| {
        if set == 0 {
            name.to_owned()
        } else {
            format!("{name}{set}")
        }
    };
    let names = |list: &str| {
        list.split_whitespace()
            .map(named)
            .collect::<Vec<_>>()
            .into_iter()
    };
    let structure = |(kind, word)| json!({"languages": ["typescript"], "rule": {"kind": kind}, "literals": [word]});
    let on_source = (names(CALLS).map(|call| json!({"type": "code", "calls": [call]})))
        .chain(names(MODULES).map(|module| json!({"type": "import", "modules": [module]})))
        .chain(names(PATTERNS).map(|pattern| json!({"type": "text", "pattern": pattern})))
        .chain(KINDS.map(|kind| json!({"type": "code", "structures": [structure(kind)]})))
        .chain([json!({"type": "size", "measure": "line-width", "max": 120 + set})]);
    let protect = |folder| json!({"scope": [folder], "check": {"type": "path", "forbid": ["change", "delete"]}});
    (on_source.map(|check| json!({"scope": ["src/**/*.{ts,tsx}"], "check": check})))
        .chain(
            COMMANDS
                .map(|command| json!({"check": {"type": "command", "commands": [named(command)]}})),
        )
        .chain(names(FOLDERS).map(protect))
        .collect()
}

/// Gives a rule its id, sentence and source.
pub fn numbered(index: usize, mut rule: Value) -> Value {
    rule["id"] = format!("rule-{index}").into();
    rule["text"] =
        format!("Rule {index} stands for a sentence of the usual length in an instruction file.")
            .into();
    rule["source"] = json!({"path": "AGENTS.md", "line": index + 1});
    rule
}

/// TypeScript that breaks none of the rules, with about 35 bytes a line.
pub fn source(lines: usize) -> String {
    let function = |n: usize| {
        format!(
            "/** Sums the open orders of one customer. */\n\
             export async function total{n}(id: string, orders: Order[]): Promise<number> {{\n  \
               const open = orders.filter((it) => it.customer === id);\n  \
               if (open.length > {n}) {{\n    \
                 logger.warn(`many orders for ${{id}}`);\n  \
               }}\n  \
               const price = await prices.of(open);\n  \
               return price * {n};\n\
             }}\n\n"
        )
    };
    (0..lines / 10).map(function).collect()
}

/// Stands once in a source of 500 lines, half way down.
pub const ANCHOR: &str = "  return price * 25;";

/// An instruction file in which no two sentences are the same. Half of them compile to exact checks.
pub fn instructions(lines: usize) -> String {
    let section = |n: usize| {
        format!(
            "## Package {n}\n\n\
             Package {n} holds the billing logic and its adapters.\n\n\
             - Never call `legacy{n}()` in `src/p{n}/`.\n\
             - Do not edit files in `generated{n}/`.\n\
             - Never run `npm run deploy{n}`.\n\
             - Keep the handlers of service {n} small and focused.\n\
             - Prefer composition over inheritance in module {n}.\n\n"
        )
    };
    (0..lines / 10).map(section).collect()
}
