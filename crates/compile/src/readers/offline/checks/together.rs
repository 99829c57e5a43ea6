//! Files that change together: "When you change `A`, update `B`".

use abide_core::check::TogetherCheck;
use abide_core::{Check, build};

use super::draft::Draft;
use super::thing::Thing;
use crate::readers::offline::grammar::Place;
use crate::readers::offline::knowledge::files;
use crate::readers::offline::matcher::{Scene, set, table};
use crate::readers::offline::words::Tag::Path;
use crate::readers::offline::words::Terms;

pub(super) fn read(thing: &Thing<'_, '_>) -> Option<Vec<Draft>> {
    let found = thing.find(&table::TOGETHER, &[])?;
    let (change, duty) = (found.part("change"), found.part("duty"));
    let (mut needs, place) = match found.get("files") {
        "named" => (
            thing.named_paths().collect(),
            Place::of_paths(thing.named_paths()),
        ),
        "all" => (
            thing.terms.texts(Path),
            Place::of_paths(thing.terms.texts(Path)),
        ),
        "follows" => (duty.texts(Path), Place::gather(change)),
        _ => {
            let place = Place {
                commit_parts: Vec::new(),
                ..Place::gather(change)
            };
            let scene = Scene::of(&[("placed", place.names_files())]).view("change", change);
            table::DUTY_OF_CHANGE
                .first(duty, &scene)
                .map(|_| (duty.texts(Path), place))?
        }
    };
    if needs.is_empty() {
        let records = duty.iter().filter(|term| set::RECORD.has(term));
        needs.extend(
            records
                .filter_map(files::kind)
                .map(|kind| kind.globs.as_str()),
        );
    }
    let name = format!("update {}", needs.last()?);
    Some(vec![Draft::new(
        name,
        Check::Together(build!(TogetherCheck {
            needs: needs.into_iter().collect()
        })),
        place,
    )])
}
