//! What each rule looks for in a file, and the looking, shared between all rules.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use abide_core::check::{Measure, Mode, Region, SizeCheck};
use abide_core::{Language, Rule, TestCode, is_test_path};

use super::code::CodeSearch;
use super::frame::Frame;
use super::import::ImportSearch;
use super::pairing::{Hit, Spot, hits};
use super::pattern::Pattern;
use super::side::Side;
use super::unless::{with_surroundings, without_cleared};
use super::{prose, size};
use crate::human_language::HumanLanguage;
use crate::syntax::{Layout, OUT_OF_TIME, Parsed, Regions, Source, Survey, Wanted};

/// Matches of a regular expression between two looks at the clock.
const MATCHES_PER_TICK: usize = 64;

/// One rule, made ready for one file.
pub(super) struct Search<'a> {
    pub rule: &'a Rule,
    pub sought: Sought<'a>,
    pub mode: Mode,
    /// The rule's own.
    pub unless: Option<Arc<Pattern>>,
}

/// What a search finds.
pub(super) enum Sought<'a> {
    Code(CodeSearch<'a>),
    Import(ImportSearch<'a>),
    /// With the pattern that clears a match's lines.
    Text(Arc<Pattern>, &'a [Region], Option<Arc<Pattern>>),
    /// Text that is not in this language.
    Foreign(&'static HumanLanguage, &'a [Region]),
    Size(&'a SizeCheck),
}

impl Search<'_> {
    /// False only if the changed lines of `side` are certain to hold no match. Compiles and parses nothing.
    pub fn could_match(&self, side: &Side) -> bool {
        match &self.sought {
            _ if side.text.is_empty() => false,
            Sought::Code(code) => code.could_match(side),
            Sought::Import(import) => import.could_match(side.changed_text()),
            Sought::Text(pattern, ..) => pattern.could_match(side.lowered_focus()),
            Sought::Foreign(..) => true,
            Sought::Size(check) => size::could_exceed(check, side),
        }
    }

    /// Which of the test items inside the file count, if that makes a difference.
    pub fn tests_inside(&self, path: &str) -> Option<TestCode> {
        let holds_own_tests =
            || Language::of(path).is_some_and(|language| language.facts().tests.by_attribute);
        self.rule
            .tests
            .filter(|_| holds_own_tests() && !is_test_path(path))
    }

    fn reads_whole_file(&self) -> bool {
        self.mode == Mode::Require
            || matches!(self.sought, Sought::Size(it) if it.measure == Measure::FileLines)
    }
}

/// Searches the texts of one file. Each is parsed at most once, and only if a search needs its tree.
pub(super) struct Scanner<'a> {
    pub source: Source<'a>,
    pub deadline: Instant,
    /// The tree of the text that was parsed last, for the next to build on.
    pub parsed: Option<Parsed>,
}

impl Scanner<'_> {
    /// The hits of each search in `side`: at least those that its hunks touch.
    pub fn scan(&mut self, side: &Side, searches: &[&Search]) -> Vec<Result<Vec<Hit>, String>> {
        let mut wanted = Wanted::default();
        let mut first_structures = Vec::new();
        let mut plain = Vec::new();
        for search in searches {
            first_structures.push(wanted.structures.len());
            plain.push(self.prepare(search, side, &mut wanted));
        }
        let (path, deadline) = (self.source.path, self.deadline);
        let frame = Frame::new(self.source, side);
        let needs_survey = |search: &Search, spots: &Option<Vec<Spot>>| {
            let is_confined = matches!(
                search.sought,
                Sought::Text(_, [_, ..], _) | Sought::Foreign(_, [_, ..])
            );
            let tells_tests = search.tests_inside(path).is_some() && side.text.contains("test");
            spots
                .as_ref()
                .is_none_or(|spots| !spots.is_empty() && (is_confined || tells_tests))
        };
        let needy: Vec<bool> = searches
            .iter()
            .zip(&plain)
            .map(|(search, it)| it.as_ref().is_ok_and(|it| needs_survey(search, it)))
            .collect();
        let is_whole = searches
            .iter()
            .zip(&needy)
            .any(|(search, needy)| *needy && search.reads_whole_file());
        let nothing = Survey::default();
        let survey = if needy.contains(&true) {
            self.survey(side, frame.layout(), &wanted, is_whole)
        } else {
            Ok(Survey::default())
        };

        let finish = |(index, plain): (usize, Result<Option<Vec<Spot>>, String>)| {
            if Instant::now() >= deadline {
                return Err(OUT_OF_TIME.into());
            }
            let survey = if needy[index] {
                survey.as_ref().map_err(String::clone)?
            } else {
                &nothing
            };
            let search = searches[index];
            let mut spots = match (&search.sought, plain?) {
                (Sought::Code(code), _) => code.spots(survey, first_structures[index])?,
                (Sought::Import(import), _) => import.spots(survey),
                (Sought::Size(check), plain) => {
                    size::spots(check, side, survey, plain, search.tests_inside(path))
                }
                (Sought::Foreign(language, wanted), lines) => {
                    let foreign =
                        |line| prose::foreign(language, side, line, &survey.regions, wanted);
                    lines.into_iter().flatten().filter_map(foreign).collect()
                }
                (Sought::Text(_, regions, _), plain) => {
                    let is_inside = |spot: &Spot| {
                        regions.is_empty()
                            || survey.regions.is_in(spot.bytes.start, regions)
                            || (regions.contains(&Region::Code)
                                && survey.regions.is_in_tag(spot.bytes.start)
                                && frame.counts_in_tag(search.rule, spot))
                    };
                    plain.into_iter().flatten().filter(is_inside).collect()
                }
            };
            frame.confine(search.rule, &mut spots);
            if let Some(tests) = search.tests_inside(path) {
                spots.retain(|spot| survey.is_test(spot.bytes.start) == (tests == TestCode::Only));
            }
            spots.sort_by_key(|spot| spot.bytes.start);
            let spots = without_cleared(spots, search.unless.as_deref(), side, with_surroundings)?;
            Ok(hits(side, spots))
        };
        plain.into_iter().enumerate().map(finish).collect()
    }

    /// Finds the spots that need no tree, or else notes what is wanted of the tree.
    fn prepare<'s>(
        &self,
        search: &'s Search,
        side: &Side,
        wanted: &mut Wanted<'s>,
    ) -> Result<Option<Vec<Spot>>, String> {
        match &search.sought {
            Sought::Code(code) => code.want(wanted),
            Sought::Import(_) => wanted.imports = true,
            Sought::Text(pattern, _, unless) => {
                let spots = self.find(pattern, side, search.reads_whole_file())?;
                return without_cleared(spots, unless.as_deref(), side, |_, lines| lines).map(Some);
            }
            Sought::Foreign(..) => return Ok(Some(prose::lines(side))),
            Sought::Size(check) => match size::plain_spots(check, side) {
                None => wanted.functions = true,
                spots => return Ok(spots),
            },
        }
        Ok(None)
    }

    fn find(&self, pattern: &Pattern, side: &Side, is_whole: bool) -> Result<Vec<Spot>, String> {
        let focus = side.focus();
        let mut focus = focus.iter().peekable();
        let parts = match is_whole || pattern.knows_the_ends() {
            true => Vec::from_iter(std::iter::once(0..side.text.len())),
            false => side.reach(),
        };
        let text_of = |part: &Range<usize>| &side.text[part.clone()];
        let hardest = parts.iter().map(text_of).find(|text| !text.is_ascii());
        let regex = pattern.compiled_for(hardest.unwrap_or_default())?;
        let matches = parts.iter().flat_map(|part| {
            let found = regex.find_iter(text_of(part).as_bytes());
            found.map(|it| part.start + it.start()..part.start + it.end())
        });
        let mut spots = Vec::new();
        for (index, found) in matches.enumerate() {
            if index % MATCHES_PER_TICK == 0 && Instant::now() >= self.deadline {
                return Err(OUT_OF_TIME.into());
            }
            while focus
                .next_if(|range| range.end <= found.start && range.end < side.text.len())
                .is_some()
            {}
            let is_past_last_line = found.start == side.text.len() && side.text.ends_with('\n');
            match focus.peek() {
                _ if is_past_last_line && !is_whole => {}
                Some(range) if range.start > found.end && !is_whole => {}
                None if !is_whole => break,
                _ => spots.push(Spot::from(found)),
            }
        }
        Ok(spots)
    }

    fn survey(
        &mut self,
        side: &Side,
        layout: Option<&Layout>,
        wanted: &Wanted,
        is_whole: bool,
    ) -> Result<Survey<'_>, String> {
        if self.source.language.is_none() {
            let regions = match layout {
                Some(layout) => layout.regions(&Regions::default()),
                None => Regions::without_grammar(self.source.path, side.text),
            };
            return Ok(Survey {
                regions,
                ..Survey::default()
            });
        }
        let masked = layout.map(|layout| layout.mask(side.text));
        let parsed = Parsed::new(
            self.source.grammar()?,
            masked.as_deref().unwrap_or(side.text),
            self.parsed.as_ref(),
            self.deadline,
        )?;
        let focus = if is_whole {
            std::iter::once(0..side.text.len()).collect()
        } else {
            side.focus()
        };
        let parsed = self.parsed.insert(parsed);
        let mut survey = parsed.survey(wanted, &focus, self.deadline)?;
        if let Some(layout) = layout {
            survey.regions = layout.regions(&survey.regions);
        }
        Ok(survey)
    }
}
