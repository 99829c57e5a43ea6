//! Reminders: "when the user mentions X, ...", "before `git push`, run the scanner agent", "read F before editing".

use abide_core::check::{RemindCheck, Trigger};
use abide_core::{Check, build};

use super::timing::Timing;
use super::words::{Context, agents};
use crate::readers::offline::checks::Draft;
use crate::readers::offline::grammar::Place;
use crate::readers::offline::matcher::{Scene, set, table};
use crate::readers::offline::tables::GREETINGS;
use crate::readers::offline::words::Tag::{Quote, Span};
use crate::readers::offline::words::{Term, Terms};

/// Of a clause about the prompt: where it starts, its words up to the verb, and what is looked for.
pub(super) fn condition<'w, 'a>(
    words: &'w [Term<'a>],
) -> Option<(usize, &'w [Term<'a>], &'w [Term<'a>])> {
    let found = table::PROMPT_CLAUSE.find(words)?;
    let (start, cue, rest) = (
        found.part("duty").len(),
        found.part("cue"),
        found.part("rest"),
    );
    let end_of_list = || {
        let sign =
            (0..rest.len()).find(|at| table::END_OF_LIST.at(rest, *at, Scene::EMPTY).is_some());
        sign.or_else(|| (1..rest.len()).find(|at| set::FIRST_ORDER.has(&rest[*at])))
            .unwrap_or(rest.len())
    };
    let length = match set::GREETED.any(cue) {
        true if !table::LISTED_GREETING.holds(rest) => 0,
        false if start > 0 => rest.len(),
        _ => end_of_list(),
    };
    let object = &rest[..length];
    table::SPOKEN
        .first(cue, &Scene::default().view("object", object))
        .map(|_| (start, cue, object))
}

/// "When the user mentions X or Y, ...", in either order.
pub(super) fn on_prompt(words: &[Term<'_>], context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    let (start, cue, object) = condition(words)?;
    let duty = [
        &words[..start],
        &words[start + 1 + cue.len() + object.len()..],
    ]
    .concat();
    let found = table::ON_PROMPT.first(
        cue,
        &Scene::default().view("object", object).view("duty", &duty),
    )?;
    let greetings = || GREETINGS.iter().map(|it| it.replace('_', " "));
    let mut phrases = if found.flag("greeting") {
        greetings().collect()
    } else {
        phrases(object)?
    };
    if phrases.is_empty() {
        phrases.extend(
            context
                .items()
                .map(|item| item.text.trim_matches(['`', '"', ' ', '.']).to_owned()),
        );
        phrases.retain(|phrase| !phrase.contains(": "));
    }
    let only_greets = phrases
        .iter()
        .all(|phrase| greetings().any(|it| it.eq_ignore_ascii_case(phrase)));
    if only_greets && !phrases.is_empty() && !object.has(Span | Quote) {
        phrases = greetings().collect();
    }
    let name = format!(
        "on {}",
        if found.flag("greeting") {
            "greeting"
        } else {
            phrases.first()?
        }
    );
    let mut check = reminder(&duty);
    (check.on, check.words) = (
        if only_greets || found.flag("opens") {
            Trigger::Opening
        } else {
            Trigger::Prompt
        },
        phrases,
    );
    Some(vec![Draft::new(
        name,
        Check::Remind(check),
        Place::default(),
    )])
}

fn phrases(object: &[Term<'_>]) -> Option<Vec<String>> {
    let mut object = object.to_vec();
    table::SOUGHT_WORDS.rewrite(&mut object, Scene::EMPTY);
    let items = object.split(|word| set::BETWEEN_PHRASES.has(word));
    let phrase = |item| {
        Some(
            table::SOUGHT_PHRASE
                .find(item)?
                .part("it")
                .iter()
                .map(|it| it.text)
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    Some(
        items
            .map(phrase)
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .filter(|it| !it.is_empty())
            .collect(),
    )
}

/// A reminder that holds the agent back must name something to do at that very moment.
pub(super) fn read(timing: &Timing, duty: &[Term<'_>]) -> Option<Vec<Draft>> {
    let mut check = reminder(duty);
    let found = table::REMINDER.first(
        duty,
        &timing.scene().and(&[
            ("file", check.file.is_some()),
            ("agent", check.agent.is_some()),
        ]),
    )?;
    let name = match (
        &check.agent,
        &check.file,
        timing.commands.first().or(timing.place.paths.first()),
    ) {
        (Some(agent), ..) => format!("run {agent}"),
        (_, Some(file), _) => format!(
            "read {}",
            file.rsplit('/')
                .next()
                .unwrap_or(file)
                .trim_end_matches(".md")
        ),
        (.., moment) => format!("remind {}", moment.map_or("edit", String::as_str)),
    };
    (check.on, check.commands) = (found.variant("on")?, timing.commands.clone());
    let enforce = found.variant("enforce").unwrap_or_default();
    Some(vec![Draft {
        enforce,
        ..Draft::new(name, Check::Remind(check), timing.place.clone())
    }])
}

fn reminder(duty: &[Term<'_>]) -> RemindCheck {
    let file = table::FILE_TO_READ.find(duty).map(|it| it.text("file"));
    let file = file.map(|it| {
        it.trim_start_matches('@')
            .trim_start_matches("./")
            .to_owned()
    });
    build!(RemindCheck {
        file,
        agent: agents(duty).next().map(|(_, name)| name.to_owned())
    })
}
