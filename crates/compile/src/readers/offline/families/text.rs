//! Bans on text: markers, words, literals, and code in files that Abide does not parse.

use abide_core::Language;
use abide_core::check::{CommitPart, Mode, Region};

use super::ban::Thing;
use super::code::{narrows, plain_words, snippet};
use super::{Draft, commit};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Entry, Place, Term, Terms};
use crate::readers::offline::knowledge::marks::{MARKS, Mark};
use crate::readers::offline::reading::Domain;

pub(super) fn ban_mark(thing: &Thing<'_, '_>) -> Option<Vec<Draft>> {
    let entry = MARKS.find(thing.terms, (plain_words() - Function) | Comment | Character | Line | File)?;
    let is_narrowed = thing.span().is_some_and(|span| thing.cures().any(|cure| narrows(cure, span.text)))
        && !entry.id.starts_with("bare");
    let mut place = thing.place.clone();
    if thing.terms.has(Comment) && entry.meaning.regions.is_empty() {
        place.regions = vec![Region::Comments];
    }
    (!is_narrowed).then(|| mark(entry, place, &thing.context.outer, thing.context.setting.domain))
}

pub(super) fn mark(entry: &Entry<Mark>, own: Place, outer: &Place, domain: Domain) -> Vec<Draft> {
    let Mark { pattern, regions, files } = entry.meaning;
    let is_about_commits = domain != Domain::Files && regions.is_empty() && files.is_empty();
    let mut drafts = everywhere(
        &format!("no {}", entry.id),
        pattern,
        own,
        outer,
        if is_about_commits { domain } else { Domain::Files },
    );
    for draft in &mut drafts {
        let is_prose = is_prose(&draft.place);
        if let abide_core::Check::Text(check) = &mut draft.check {
            if !regions.is_empty() && !is_prose {
                (check.regions, draft.place.source) = (regions.to_vec(), true);
            }
            let in_folders =
                draft.place.paths.iter().all(|path| crate::readers::offline::knowledge::files::is_folder(path));
            if draft.place.names.is_empty() && in_folders && !files.is_empty() {
                draft.place.names = files.split(' ').map(String::from).collect();
            }
        }
    }
    drafts
}

/// Whether the files have no comments or strings that could be told from the rest.
fn is_prose(place: &Place) -> bool {
    let is_source = place.names.iter().any(|it| crate::readers::offline::knowledge::files::is_source(it));
    !place.names.is_empty() && place.languages.is_empty() && !is_source
        || place.paths.iter().any(|path| path.ends_with(".md") || path.starts_with("docs"))
}

/// A ban in each of the files, commit messages and pull requests that the place names.
fn everywhere(name: &str, pattern: &str, own: Place, outer: &Place, domain: Domain) -> Vec<Draft> {
    let in_files = own.names_files() || own.source || !own.regions.is_empty();
    let parts = match domain {
        _ if in_files || !own.commit_parts.is_empty() => own.commit_parts.clone(),
        Domain::Commits => vec![CommitPart::Message],
        Domain::PullRequests => vec![CommitPart::PrTitle, CommitPart::PrBody],
        _ => Vec::new(),
    };
    let file = (in_files || parts.is_empty()).then(|| {
        let regions = if in_files { own.regions.clone() } else { outer.regions.clone() };
        let place = if own.source && outer.languages.is_empty() {
            own.within(&Place { names: Vec::new(), ..outer.clone() })
        } else {
            own.within(outer)
        };
        Draft::text(name, pattern, Mode::Ban, Place { regions, ..place })
    });
    file.into_iter().chain(parts.iter().map(|part| commit::draft(name, *part, pattern, Mode::Ban))).collect()
}

/// Whether `code` is a comment that speaks to a tool, or a marker such as `TODO`.
pub(super) fn is_directive(code: &str) -> bool {
    let bare = code.trim_start_matches(['/', '*', '#', ' ']);
    let is_comment = code.starts_with("//") || code.starts_with("/*") || code.starts_with("# ");
    is_comment && bare.contains(char::is_alphabetic) && bare.split(' ').count() < 5
        || abide_core::language::all(|words| words.directives).chain(["HACK"]).any(|start| bare.starts_with(start))
}

pub(super) fn ban(thing: &Thing<'_, '_>) -> Option<Vec<Draft>> {
    let terms = thing.terms;
    let words = plain_words() | Hardcode | Word | Comment | Literal | Character | Line | Delete | Span | Quote | Name;
    let object = thing.span().or_else(|| plain_word(terms))?;
    let is_accounted = |term: &Term<'_>| {
        term.is_idle()
            || term.is(words)
            || std::ptr::eq(term, object)
            || terms.says("spell") && term.says("it as")
            || term.is(Start) && (terms.has(Literal) || thing.place.commit_parts == [CommitPart::Message])
            || term.is(To) && (terms.has(Word) || terms.says("link"))
            || term.says("link url host address domain port trailer footer")
    };
    if !terms.iter().all(is_accounted) || object.text.contains('\n') || object.text.is_empty() {
        return None;
    }
    let (name, mut own, scope) = (format!("no {}", object.text), thing.place.clone(), thing.scope());
    if terms.has(Delete) {
        let pattern = snippet(object.text)
            .filter(|_| terms.says("remove delete drop strip") && thing.clause.cure.is_empty() && !object.is(Path))?;
        return Some(vec![Draft::text(format!("keep {}", object.text), pattern, Mode::Keep, scope)]);
    }
    if terms.has(Start) && own.commit_parts == [CommitPart::Message] {
        let pattern = format!("(?i)^{}", literal(object.text));
        return Some(vec![commit::draft(&name, CommitPart::Subject, &pattern, Mode::Ban)]);
    }
    let is_bare = terms.has(Directly) || terms.says("blanket");
    let is_narrowed = thing.cures().any(|cure| narrows(cure, object.text));
    let is_data = |path: &String| {
        path.contains("/workflows") || [".json", ".toml", ".yaml", ".yml"].iter().any(|end| path.ends_with(end))
    };
    let is_foreign = (is_prose(&own) || thing.clause.terms.says("manifest chart playbook")) && !own.paths.is_empty()
        || !scope.names.is_empty() && scope.languages.is_empty() && !scope.names[0].ends_with("/**")
        || !own.paths.is_empty() && own.paths.iter().all(is_data);
    let looks_like_call = (object.text.contains(['(', '.', '!']) || object.text.contains('_') && own.paths.is_empty())
        && own.names.is_empty()
        && !crate::readers::offline::knowledge::files::is_source(&scope.names.concat());
    let is_about_commits = !own.commit_parts.is_empty()
        || thing.context.setting.domain != Domain::Files && (object.is(Quote) || terms.says("trailer footer line"));

    let pattern = if object.text.starts_with("#!/") {
        format!(r"\A{}", literal(object.text))
    } else if is_directive(object.text) {
        own.regions = vec![Region::Comments];
        own.source = true;
        directive(object.text) + if is_bare || is_narrowed { r"[ \t]*$" } else { "" }
    } else if is_narrowed {
        return None;
    } else if terms.has(Hardcode) || is_address(object.text) {
        // A variable of that name is what the rule asks for.
        let is_name = object.text.chars().all(|c| c.is_alphanumeric() || c == '_')
            && object.text.contains(|c: char| c == '_' || c.is_uppercase());
        let is_number = object.text.parse::<f64>().is_ok();
        if own.regions.is_empty() && !is_foreign && !is_number {
            own.regions = vec![Region::Strings];
        }
        own.source = !is_foreign;
        (!is_name).then(|| literal(object.text))?
    } else if terms.has(Comment | Literal) && own.regions.is_empty() {
        own.regions = vec![if terms.has(Comment) { Region::Comments } else { Region::Strings }];
        literal(object.text)
    } else if is_wording(thing, object, &scope) || is_about_commits {
        let differs_in_case = thing.cures().any(|cure| cure.to_lowercase().starts_with(&object.text.to_lowercase()));
        let is_said_to_a_person =
            terms.says("say") && !own.names_files() && own.regions.is_empty() && !is_about_commits && !is_foreign;
        (!is_said_to_a_person).then(|| wording(object.text, differs_in_case))?
    } else if own.languages == [Language::Shell] && super::is_command(object.text) {
        own.regions = vec![Region::Code];
        literal(object.text)
    } else if is_foreign && !looks_like_call || !own.regions.is_empty() {
        let is_sql = scope.names.iter().any(|name| name.ends_with("sql"));
        format!("{}{}", if is_sql { "(?i)" } else { "" }, literal(object.text))
    } else {
        return None;
    };
    let domain = if is_about_commits { thing.context.setting.domain } else { Domain::Files };
    Some(everywhere(&name, &pattern, own, &thing.context.outer, domain))
}

/// A URL, a host name or an IP address.
pub(super) fn is_address(text: &str) -> bool {
    let is_host = [".com", ".org", ".io", ".net", ".internal", ".dev"].iter().any(|end| text.ends_with(end))
        && !text.starts_with("java");
    text.contains("://")
        || is_host
        || text == "localhost"
        || crate::readers::offline::knowledge::files::is_ip_range(text)
}

/// The one unknown word of "Don't write whitelist" or "never use the term whitelist".
fn plain_word<'t, 'a>(terms: &'t [Term<'a>]) -> Option<&'t Term<'a>> {
    let last = terms.last().filter(|last| last.tags == Default::default())?;
    let is_named = terms.len() > 1 && terms[terms.len() - 2].says("word term");
    (is_named || crate::readers::offline::knowledge::marks::LOADED_WORDS.iter().any(|word| last.says(word)))
        .then_some(last)
}

/// Whether the ban is on a word as such, and not on code that it names.
fn is_wording(thing: &Thing<'_, '_>, object: &Term<'_>, scope: &Place) -> bool {
    let is_loaded = crate::readers::offline::knowledge::marks::LOADED_WORDS.has(&object.text.to_lowercase());
    let has_case_twin = thing.cures().any(|cure| cure.eq_ignore_ascii_case(object.text));
    let is_placed = scope.names_files() || !scope.regions.is_empty() || thing.place.source;
    let is_quoted = object.is(Quote)
        && !thing.terms.has(Function | Syntax | Call)
        && (is_placed || has_case_twin || thing.terms.says("appear"));
    is_loaded
        || is_quoted
        || thing.terms.has(Word)
        || thing.terms.says("spell")
        || has_case_twin && object.text.contains(char::is_uppercase) && thing.terms.has(Write)
}

/// `text` as written, not as part of a longer word.
pub(super) fn literal(text: &str) -> String {
    let edge = |c: Option<char>| if c.is_some_and(|c| c.is_ascii_alphanumeric()) { r"\b" } else { "" };
    let body = regex::escape(text.trim_end_matches("...")).replace(' ', r"\s+");
    format!("{}{body}{}", edge(text.chars().next()), edge(text.chars().next_back()))
}

fn wording(text: &str, keeps_case: bool) -> String {
    match () {
        () if keeps_case => literal(text),
        // These also stand inside identifiers: `ipWhitelist`.
        () if crate::readers::offline::knowledge::marks::LOADED_WORDS.has(&text.to_lowercase()) && text.len() > 6 => {
            format!("(?i){text}")
        }
        () => format!("(?i){}", literal(text)),
    }
}

/// The directive inside its comment, however it is spaced.
fn directive(code: &str) -> String {
    let bare = code.trim_start_matches(['/', '*', '#', ' ']).trim_end_matches(['/', '*', ' ', '.', '…']);
    let start = if bare.starts_with(char::is_lowercase) && bare.chars().all(char::is_alphabetic) {
        r"(?://|#|/\*)[ \t]*"
    } else {
        ""
    };
    format!("{start}{}", literal(bare).replace(r":\s+", r":\s*"))
}
