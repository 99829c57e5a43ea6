//! Files that may not be changed, created, deleted, read or committed.

use abide_core::check::{CommandCheck, PathCheck};
use abide_core::{Access, Check, TestCode, build};

use super::Draft;
use super::ban::Thing;
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Place, Term, Terms};
use crate::readers::offline::knowledge::files;

pub(super) fn ban(thing: &Thing<'_, '_>) -> Option<Vec<Draft>> {
    let terms = thing.terms;
    let verbs = Edit | Create | Add | Delete | Read | Commit | Put | Live | Name | Use | Write;
    let nouns = Path | Kind | File | Source | Tests | Extension | Existing | Root;
    // "Existing ADRs in `docs/adr/`": the word only repeats the path.
    let is_echo =
        |term: &Term<'_>| {
            !term.is(Span)
                && terms.has(Edit | Delete)
                && thing.place.paths.iter().any(|path| {
                    files::mentions(path, term.stem) || term.says(files::WHOLE_FILES) && !files::is_mixed(path)
                })
        };
    // "Never create a `utils` folder".
    let is_new_folder = terms.says("folder directory") && terms.has(Create | Add | Name | New);
    let is_plain = terms.iter().all(|term| {
        is_echo(term)
            || [*term].are_all_or(verbs | nouns | Pronoun, "generated auto vendored other once they've control git")
            || term.says(files::WHOLE_FILES) && terms.iter().any(|it| it.is(Path) && it.text.starts_with(['.', '*']))
            || (term.is(Span) || term.says("called")) && is_new_folder
            || term.is(Contain) && terms.has(File)
            || term.is(With) && terms.has(Extension)
            || term.says("print display dump") && terms.has(Path)
            || term.says("version") && terms.says("control")
    });
    // "`a.yaml` can't" lacks its verb, and `../a` is no place in the repository.
    let is_cut_short = thing.clause.is_statement
        && (!terms.has(verbs) || terms.last().is_some_and(|it| it.says("can't cannot")))
        || terms.iter().any(|it| ["../", "/Users", "/home"].iter().any(|start| it.text.starts_with(start)));
    if !is_plain || is_cut_short || !thing.place.regions.is_empty() || !thing.place.commit_parts.is_empty() {
        return None;
    }
    if terms.has(Path) && !thing.place.paths.iter().all(|path| files::is_folder(path)) {
        return None;
    }
    let mut place = Place::gather(terms);
    place.tests = place.tests.filter(|_| !terms.says(files::WHOLE_FILES));
    place.languages.extend(&thing.place.languages);
    place.source = false;
    // "Use `wrangler.jsonc`, not `.toml`" is about one file.
    if let ([cure], [ending]) = (&thing.clause.cure.texts(Path)[..], &terms.texts(Path)[..])
        && let Some((name, _)) = cure.rsplit_once('.').filter(|_| files::as_name_glob(cure).is_none())
        && ending.starts_with('.')
        && place.paths.is_empty()
    {
        place.names = vec![format!("**/{name}{ending}")];
    }
    let mut place = located(place, thing);
    if terms.has(Commit) && !terms.has(Edit) && !terms.says("committed")
        || terms.says("committed") && !terms.has(Edit | Delete)
    {
        return staging(&place).filter(|_| terms.has(Path) || terms.says("env_file"));
    }
    let forbid = accesses(thing, &place)?;
    if place.tests == Some(TestCode::Only) && forbid == [Access::Create] && place.names.is_empty() && !terms.has(Path) {
        // "No tests in `src/`" is about where files with a test's name lie.
        (place.names, place.tests) = (files::test_names(&[]), None);
    }
    let deed = match forbid[..] {
        [Access::Create] => "no new",
        [Access::Delete] => "keep",
        [Access::Read] => "no reading",
        _ => "no edits",
    };
    let name = format!("{deed} {}", label(thing, &place));
    let is_about_new_files = forbid == [Access::Create];
    let is_bounded = place.names_files() || !thing.clause.except.is_empty();
    let mut draft = Draft::new(name, Check::Path(build!(PathCheck { forbid })), place);
    // "Directly in `src/`" leaves its folders open.
    let is_shallow = |pair: &[Term<'_>]| pair[0].says("directly straight") && pair[1].is(In);
    if is_about_new_files && thing.clause.terms.windows(2).any(is_shallow) {
        let paths = thing.place.paths.iter().map(|path| format!("{}/*/**/*.*", path.trim_end_matches('/'))).collect();
        draft.except.push(Place { paths, ..Place::default() });
    }
    if terms.says("other") && thing.clause.except.is_empty() {
        let spared = thing.cures().filter(|code| files::looks_like_path(code) && !files::is_folder(code));
        let paths = Some(spared.map(String::from).collect::<Vec<_>>()).filter(|paths| !paths.is_empty())?;
        draft.exempt(&Place { paths, ..Place::default() });
    }
    is_bounded.then(|| vec![draft])
}

/// The files that the thing names, in the folder that its clause or section names.
fn located(mut named: Place, thing: &Thing<'_, '_>) -> Place {
    let own = thing.place;
    let is_inside = !own.paths.is_empty() && !named.paths.is_empty();
    if is_inside {
        named.paths = own
            .paths
            .iter()
            .flat_map(|folder| named.paths.iter().map(move |path| format!("{}/{path}", folder.trim_end_matches('/'))))
            .collect();
    } else {
        named.paths.extend(own.paths.iter().cloned());
    }
    let is_nickname =
        |glob: &String| files::KINDS.iter().any(|kind| kind.is_nickname && kind.globs.contains(glob.as_str()));
    if !own.paths.is_empty() && !thing.terms.has(Path) && !thing.terms.says("docs documentation snapshot") {
        named.names.retain(|glob| !is_nickname(glob));
    }
    if named.names.is_empty() || !thing.terms.has(Path) {
        named.names.extend(own.names.iter().cloned());
    }
    named.tests = named.tests.or(own.tests);
    named.root |= own.root;
    let outer = Place { paths: thing.context.outer.paths.clone(), ..Place::default() };
    let is_here = thing.terms.has(Here) || named.names_files() || thing.terms.has(File);
    if is_here { named.within(&outer) } else { named }
}

fn accesses(thing: &Thing<'_, '_>, place: &Place) -> Option<Vec<Access>> {
    let terms = thing.terms;
    let names_files = terms.has(File | Path | Extension);
    let is_kind = terms.has(Kind | Tests);
    let is_append = terms.says("append_only add_only");
    let is_add_only = terms.has(Existing)
        || is_append
        || terms.says("immutable")
        || !terms.has(Directly) && place.paths.iter().chain(&place.names).any(|path| path.contains("migrat"));
    let verbs: Vec<_> = terms.iter().filter(|term| !term.is(Existing | Span | Extension | Tests)).copied().collect();
    // "The tool writes it, never by hand".
    let is_by_hand = terms.says("by_hand manually") && terms.are_all(Path | File | Kind);
    Some(match () {
        // One file that may only grow is not a folder that may only grow.
        () if is_append && !place.paths.iter().all(|path| files::is_folder(path) || path.contains('*')) => return None,
        () if verbs.has(Edit) && (is_add_only || terms.has(Kind) && !terms.has(Path) && place.paths.is_empty()) => {
            vec![Access::Change, Access::Delete]
        }
        () if verbs.has(Edit) || is_by_hand => vec![Access::Create, Access::Change, Access::Delete],
        () if verbs.has(Delete) && (names_files || is_kind && !terms.has(Tests) || terms.says("anything")) => {
            vec![Access::Delete]
        }
        () if (verbs.has(Read) || verbs.says("print display dump"))
            && (names_files || terms.says("anything env_file")) =>
        {
            vec![Access::Read]
        }
        () if verbs.has(Put | Live)
            && !thing.clause.cure.is_empty()
            && (!place.names.is_empty() || place.tests.is_some()) =>
        {
            vec![Access::Create]
        }
        () if verbs.has(Delete | Read) || terms.has(Source) && !terms.has(File | Kind) => return None,
        () if terms.has(Path)
            && !verbs.has(Create | Add | Put | Live | Name | Use | Write | New | Extension | File)
            && terms.iter().any(|it| it.is(Path) && (!it.text.starts_with(['*', '.']) || it.text.contains('/'))) =>
        {
            return terms.says("off_limits").then(|| vec![Access::Create, Access::Change, Access::Delete]);
        }
        () if verbs.has(Use)
            && !terms.has(File | Extension)
            && !terms.iter().any(|it| it.is(Path) && (it.text.starts_with(['*', '.']) || it.text == "mod.rs")) =>
        {
            return None;
        }
        () if names_files
            || is_kind && terms.has(Create | New | Put | Live)
            || terms.says("anything") && terms.has(Put | Add | Create)
            || terms.says("nothing") && terms.has(New) =>
        {
            vec![Access::Create]
        }
        () => return None,
    })
}

/// "Never commit `.env`".
fn staging(place: &Place) -> Option<Vec<Draft>> {
    let paths =
        place.paths.iter().chain(&place.names).map(|path| path.trim_start_matches("**/").trim_end_matches(['/', '*']));
    let paths: Vec<&str> = paths.filter(|path| !path.contains('{')).collect();
    let spellings = |path: &&str| {
        let inside = files::is_folder(path).then(|| format!("{path}/*"));
        let nested = (!path.contains(['/', '*'])).then(|| format!("*/{path}"));
        [Some(path.to_string()), inside, nested].into_iter().flatten().map(|operand| format!("git add {operand}"))
    };
    let check = build!(CommandCheck { commands: paths.iter().flat_map(spellings).collect() });
    Some(vec![Draft::new(format!("no committing {}", paths.first()?), Check::Command(check), Place::default())])
}

fn label<'t>(thing: &'t Thing<'_, '_>, place: &'t Place) -> &'t str {
    let named = thing.terms.iter().find(|term| term.is(Path | Kind | Tests)).map(|term| term.text);
    named.or(place.paths.first().map(String::as_str)).unwrap_or("files")
}
