//! The words that the grammar knows.

use std::sync::LazyLock;

use super::stem::{Stem, StemMap};
use super::tag::Tag::{self, *};
use super::tag::Tags;
use crate::readers::offline::knowledge::files::KINDS;

/// Phrases are parted by commas. In a phrase, `a|b` is either word and `a?` may be left out. Endings rarely matter.
#[rustfmt::skip]
const WORDS: &[(Tag, &str)] = &[
    (Never, "never, do not, don't, must|shall|should|may|can|will not|never, mustn't, shouldn't, cannot, can't, \
        not|never allowed|permitted|supposed to, forbidden|prohibited|banned to|from, refrain from, are|is not|never to, \
        under no circumstances, on no account, at no point|time, in no case, stop using, avoid, must|always|strictly avoid, \
        try not to, prefer not to, stay|keep away from, stay out of, steer clear of, hands off, have|has no write access to, nobody, no one, nothing, \
        no other file|module|package|place|code|crate|class|layer, nothing else, leave it|them as it|they is|are, \
        it is forbidden|prohibited|illegal|unacceptable|wrong to, it is an error to, \
        it is not|never allowed|permitted|acceptable|ok|okay to, it's forbidden|prohibited to, not to do, reviewer|ci|we|linter reject, do nots, let's not, \
        never|don't want to see, do not want to see, never|don't want you to, do not want you to, we|i don't want, \
        we|i do not want, we don't allow|accept|permit|tolerate, we do not allow|accept|permit|tolerate"),
    (Forbidden, "forbidden, forbid, ban, prohibited, disallowed, not|never allowed|permitted|acceptable|ok|okay|accepted, \
        not|never tolerated|welcome, unacceptable, off limits, no go, illegal, outlawed, anti pattern, antipattern, \
        verboten, discouraged, not recommended, be avoided, must be avoided, read only, readonly, immutable, frozen, \
        append|add only, no longer allowed|permitted|acceptable|accepted, has|have no place, out of bounds, \
        do|does not belong, don't|doesn't belong, off the table, taboo, blacklisted, \
        aren't|isn't allowed|permitted|acceptable|accepted|ok|okay|tolerated|welcome, won't be accepted|tolerated, \
        will|would be|get rejected, is|are|get rejected, get your|a|the pr|change|patch rejected, not an option, \
        is|are always? a? no no, out of the question, write protected, untouchable, protected file|path|folder|directory, \
        not yours|ours to change|edit|touch|modify, not for editing, barred, ruled out, \
        review blocker, fail review, won't pass review, will not pass review"),
    (No, "no, zero, neither, none of"),
    (Not, "not"),
    (Must, "must, always, shall, should, have|has|need to, required, required to, mandatory, and nowhere else, never|not elsewhere, \
        never|not anywhere else, ensure, make|be sure, \
        be|make sure to, remember to, don't|never forget to?, do not forget to?, enforced"),
    (May, "may, can, fine, ok, okay, allowed, permitted, allowed|permitted|free to, acceptable, exempt, feel free to, \
        welcome, tolerated, editable, encouraged, we now? allow"),
    (Hedge, "avoid, be avoided, prefer, preferably, prefer not to, try not? to, generally, usually, typically, normally, \
        ideally, where|when|whenever|if|wherever possible|practical|feasible|reasonable|appropriate, in general, \
        discouraged, not recommended, consider, aim to|for?, strive to|for, favor, favour, roughly, approximately, \
        recommended, rule of thumb, sparingly, minimize, minimise, mostly, if you can, where you can, guideline only, \
        soft limit, nice to have, suggestion"),
    (Waive, "no need, need not, needn't, do|does not have|need to?, don't|doesn't have|need to?, not required|necessary|needed, \
        not|never mandatory|enforced, no longer, optional, don't hesitate|worry, do not hesitate|worry, don't be afraid, \
        do not be afraid, not forbidden|banned|prohibited, not a limit|rule|requirement, not a hard limit|rule, \
        no rule|limit|ban|restriction|requirement, lifted, obsolete, no reason to avoid, never mind, does not apply, \
        doesn't apply, do not apply to|in|here|there, don't apply to|in|here|there, we used to, used to be, was|were banned|forbidden|prohibited, formerly, \
        should not need to, shouldn't need to, don't|never avoid, do not avoid, \
        don't|never stop using, do not stop using, don't|not always, do not always, nothing forbids|bans|prohibits"),
    (Only, "only, exclusively, solely, restricted|confined|reserved"),
    (Concede, "unavoidable, last resort, if|when you absolutely|really? must, if|when|where absolutely|truly|really? necessary, \
        if you can't|cannot avoid, exceptions are possible"),
    (Consent, "ask, request, told, instructed, permission, approval, approve, confirm, confirmation, consent, say so, go ahead, \
        authorize, authorization, authorise, check|checking with, check in with, consult, directed, prompted, discuss, \
        discussion, agree, agreement, instruction"),
    (Idiom, "out of, away from, alone, untouched, unchanged, as is, as read only, as immutable|frozen|generated, as off limits, \
        free of|from, zero|no tolerance for, to the user|maintainer, to me|humans|ci, to a human"),
    (And, "and, or, nor, as well as, plus, or otherwise"),
    (Instead, "instead of, rather than, in place of, as opposed to, in lieu of"),
    (Except, "except, except for, exception, with the exception of, other than, apart|aside from, outside, outside of, \
        excluding, besides, save for, unless, anywhere|everywhere|anything|everything but"),
    (In, "in, under, inside, inside of, within, throughout, across, below, beneath, into, at, \
        when|while writing|editing|working, when|while working in|on|with, matching"),
    (To, "to, onto, on, against, into"),
    (From, "from"),
    (For, "for"),
    (With, "with, via, using, by, through"),
    (Without, "without, unless you also"),
    (If, "if, when, whenever, while, during, after, once, until, where, unless, every|any|each time, anytime, as long as"),
    (Before, "before, prior to"),
    (Because, "because, since, as it|they|this|that|we|these|the, so that, to avoid|prevent|ensure|keep|preserve, otherwise, or else, \
        due to, which, for security|performance|safety|consistency|readability|clarity|portability reasons?, \
        or it|you|the|ci will, in favor|favour of"),
    (Even, "even, not even, whether, including, regardless, no matter, especially, however small"),
    (Like, "e.g, eg, i.e, such as, like, for example|instance, namely"),
    (So, "so, therefore, hence, thus, but, however, then, that|this means, which|that|this is why, in other words"),
    (Likewise, "so|as is|are, neither|nor is|are, same goes|holds for, same applies to, same for, likewise, ditto, \
        this|that also? includes|covers"),
    (Apply, "apply, apply to|for|in, hold for|in"),
    (Filler, "a, an, the, any, all, every, each, of, our, your, my, its, their, this, that, these, those, some, own, please, ever, \
        also, strictly, absolutely, really, completely, entirely, at all, at all costs|times, anywhere, \
        everywhere, anything, everything, under any circumstances, in any case|form|way, for any reason, no exceptions, \
        without exception, for anything, whatsoever, period, full stop, ever again, following, either, both, do, important, critical, \
        is, are, be, been, being, get, you, we, i, agent, assistant, ai agent|assistant, coding agent, claude, claude code, codex, \
        copilot, llm, contributor, etc, and so on, and friends, or similar, and similar, and the like, kind|sort|form of, \
        of any kind, thing, new, additional, more, further, extra, directly, by hand, manually, yourself, hand, manual, direct, \
        bare, plain, raw, straight, here, there, explicitly, explicit, anymore, from now on, going forward, instead, \
        rule, it's, you're, alike, too, as well, behind, around, stray, leftover, native, built in|ins, builtin, hard, strict, \
        whatever you do, itself, themselves, one, single, automatically, on your own, blanket, naked, back, \
        from libc, from the standard library, for any purpose, in any shape or form, in your|the change|diff|patch, \
        in the final change|diff|patch, at any point|time, of any sort, simply, flatly, totally, outright, still, in particular, specifically, \
        on|from your machine|laptop, in place, during development, while developing, lying around"),
    (Be, "is, are, be, been, being, it's, they're, that's, stay, remain"),
    (Pronoun, "it, them, they, it's, they're, that's, this, these, those, that, one, ones, its"),
    (Here, "here, there, in here|there|it|them"),
    (Elsewhere, "elsewhere, anywhere|everywhere else, in|from any? other file|module|package|place|code, \
        no other file|module|package|place|code|crate|class|layer, nothing else"),
    (Agent, "you, we, i, agent, assistant, ai agent|assistant, coding agent, claude, claude code, codex, copilot, llm, \
        contributor, you're, nobody, no one"),
    (Human, "human, maintainer, user, me, i, owner, person, people, developer, operator, team, someone, reviewer, ci, us, \
        release manager"),
    (New, "new, additional, more, further, extra, newly added|created?"),
    (Existing, "existing, old, already, applied, merged, committed, past, previous, shipped, released, deployed, historical, earlier, \
        accepted, published, recorded"),
    (Directly, "directly, by hand, manually, yourself, hand, manual, direct, bare, plain, raw, straight, on its own"),
    (Together, "together, in sync, in step, in lockstep, in the same commit|change|pr|turn|patch|edit, at the same time, \
        in the same pull request, as a pair"),
    (AtMost, "at most, max, maximum, under, below, within, up to, limit, cap, or fewer|less|shorter|under, less|fewer|shorter than, \
        no|not more|longer|wider|larger|bigger|greater than, wrap, ceiling, fit, tops, soft limit"),
    (Exceed, "exceed, more|longer|wider|larger|bigger|greater than, over, above, beyond, past, surpass"),
    (Use, "use, usage, make use of, fall back on|to, typed with|as, rely on, reach for, resort to, employ, prefer, favor, favour, stick to|with, stop using, \
        go through, leave, introduce, reintroduce, bring, bring back, pass, set, access, reference, enable, ship, specify, appear, apply, mark, annotate, \
        decorate, opt for, choose, sprinkle, scatter, turn to, switch to, occur, show|end up, creep|slip|sneak in?"),
    (Call, "call, invoke, invocation, instantiate"),
    (Run, "run, execute, invoke, launch, start, issue, call, perform, trigger, shell out to"),
    (Import, "import, depend on|upon, require, include, pull|bring in, reach into, load"),
    (Edit, "edit, editable, modify, modification, change, touch, alter, update, overwrite, rewrite, patch, write to|into, make changes|edits to?, \
        tamper|mess with, stay out of, hands off, have|has no write access to, read only, readonly, immutable, frozen, append|add only, bump, reformat, \
        write protected, untouchable, protected file|path|folder|directory, not yours|ours to change|edit|touch|modify, \
        not for editing, tweak, adjust, hand edit, leave it|them as it|they is|are"),
    (Create, "create, generate, make"),
    (Add, "add, introduce, insert, append, install"),
    (Delete, "delete, remove, rename, move, drop, strip, deletion, erase"),
    (Read, "read, open, view, access, inspect, look at|in|inside, cat"),
    (Write, "write, spell, say"),
    (Commit, "commit, check in|into, stage"),
    (Push, "push"),
    (Contain, "contain, have, has, include, carry, mention, take, accept, hold, receive, gain"),
    (Put, "put, place, store, save, keep"),
    (Live, "live, go, belong, reside, exist, sit, located, stay"),
    (Define, "define, declare, definition, declaration, implement"),
    (Assign, "assign, assignment, set, write to, mutate"),
    (Throw, "throw, raise"),
    (Catch, "catch, rescue"),
    (Extend, "extend, inherit, inherit from, subclass"),
    (Hardcode, "hardcode, hard code, embed"),
    (Start, "start|begin|open with, prefix, first line, top"),
    (Name, "name, filename, end in|with, suffix"),
    (Follow, "follow, match, conform|adhere to, format, form, pattern, convention, style, look like, spec, specification, standard"),
    (Keep, "keep, preserve, retain"),
    (Need, "need, require, means, come with, accompanied by, paired with"),
    (Act, "force, amend, rebase, merge, squash, reset, revert, stash, publish, deploy, release, tag, skip, bypass, disable, \
        switch, kill, discard, sign, upgrade, work, cherry pick, circumvent, suppress, silence, nest, cast, indent, \
        prune, wipe, destroy, approve, check out"),
    (Do, "check, verify, test, document, handle, return, log, validate, wrap, split, extract, reuse, maintain, treat, fix, \
        explain, describe, provide, ask, think, plan, review, respect, propagate, mock, sort, group, organize, separate, \
        limit, let, give, list, pin, replace, refactor, be, focus, look, search, understand, report, tell, cover, assert, \
        throw, prefix, fetch, build, design, stop, wait, respond, reply, answer, sanitize, escape, mirror, register, \
        regenerate, lint, export, expose, structure, order, capitalize, translate, clean, close, summarize, state, link, \
        print, dump, display, share, copy, upload, send, truncate, pipe"),
    (File, "file, folder, directory, dir, path, tree, content, subdirectory, subfolder"),
    (Source, "code, committed code, source, layer, application, app, implementation, logic"),
    (Repository, "repo, repository, codebase, code base, project, monorepo, workspace, this|our service|firmware|engine"),
    (Root, "root, top level"),
    (Tests, "test, unit|integration test, test suite|case, spec"),
    (Production, "non test, production, prod, library code|crate|module, lib code, runtime code, shipped code, application|app code"),
    (Comment, "comment, doc comment"),
    (Literal, "string, string literal"),
    (Function, "function, method, macro, helper, func, fn, constructor"),
    (Syntax, "type, keyword, statement, operator, expression, class, api, hook, syntax, construct, block, clause, annotation, \
        decorator, attribute, directive, declaration, object, global, variable, identifier, property, field, element, tag, \
        trait, interface, struct, literal, pragma, marker, value, option, argument, loop, component, constant, feature, \
        symbol, name, family, c|c++ style, setting, instruction, chain, modifier, qualifier, specifier, shorthand, alias, \
        suppression, notation, primitive, idiom, variant, optional chaining"),
    (Prop, "prop, jsx attribute, on a|any? jsx element"),
    (Module, "module, package, library, lib, crate, dependency, dep, gem, header, framework, namespace, sdk"),
    (Command, "command, cli, tool, flag, option, switch, script, target, subcommand, binary, shell, terminal, program, \
        task, utility, locally, package manager"),
    (Branch, "branch"),
    (Message, "commit message|description|log, git commit message"),
    (Subject, "subject, commit subject|title, commit subject line, subject|summary line, title, headline, commit summary|header, first line"),
    (PullRequest, "pr, pull|merge request"),
    (Line, "line, loc, line of code"),
    (Character, "character, char, column, col"),
    (Parameter, "parameter, param, argument, arg"),
    (Word, "word, term, phrase, spelling, terminology, text, wording, yaml front matter, yaml frontmatter"),
    (Extension, "extension, suffix"),
    (Chat, "reply, response, answer, chat, conversation, communication, communicate, talk, respond, apologize, apologise"),
];

/// The tags of each phrase, by [`ending`]. The start of a longer phrase is listed too, with no tags.
static PHRASES: LazyLock<StemMap<[Tags; 3]>> = LazyLock::new(|| {
    let mut phrases = StemMap::with_capacity_and_hasher(2048, Default::default());
    let kinds = KINDS.iter().map(|kind| (Kind, kind.words));
    for (tag, list) in WORDS.iter().copied().chain(kinds) {
        for phrase in list.split(',') {
            for stem in expand(phrase, |start| _ = phrases.entry(start).or_default()) {
                let by_ending: &mut [Tags; 3] = phrases.entry(stem).or_default();
                by_ending[if phrase.trim().contains(' ') { 0 } else { ending(phrase) }] |= tag;
            }
        }
    }
    phrases
});

/// A word that is listed with "-ing" or "-ed" has its tag only in that form: "including" is not "include".
fn ending(word: &str) -> usize {
    match word.trim_end_matches('s').as_bytes() {
        [.., b'e' | b'b', b'e', b'd'] => 0,
        [.., b'i', b'n', b'g'] | [.., b'I', b'N', b'G'] => 1,
        [.., b'e', b'd'] | [.., b'E', b'D'] => 2,
        _ => 0,
    }
}

/// The stem of each way to say `phrase`. `visit` sees the stems of their beginnings.
pub(crate) fn expand(phrase: &str, mut visit: impl FnMut(Stem)) -> Vec<Stem> {
    let mut ways: Vec<Stem> = Vec::new();
    for slot in phrase.split_whitespace() {
        let words = slot.trim_end_matches('?').split('|').map(Stem::of);
        if ways.is_empty() {
            ways.extend(words);
            continue;
        }
        ways.iter().copied().for_each(&mut visit);
        let longer: Vec<Stem> = words.flat_map(|word| ways.iter().map(move |way| way.then(word))).collect();
        ways.truncate(if slot.ends_with('?') { ways.len() } else { 0 });
        ways.extend(longer);
    }
    ways
}

/// The longest known phrase at the start of `words`: how many words it has, its stem and its tags.
pub(super) fn longest<'a>(words: impl Iterator<Item = (Stem, &'a str)>) -> Option<(usize, Stem, Tags)> {
    let (mut phrase, mut found) = (None::<Stem>, None);
    for (count, (word, text)) in (1..).zip(words) {
        let stem = *phrase.insert(phrase.map_or(word, |start| start.then(word)));
        match PHRASES.get(&stem).map(|tags| tags[0] | tags[ending(text)]) {
            Some(tags) if tags != Tags::default() => found = Some((count, stem, tags)),
            Some(_) => {}
            None => break,
        }
    }
    found
}
